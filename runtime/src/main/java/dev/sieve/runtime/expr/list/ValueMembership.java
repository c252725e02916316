package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.compare.ColumnTest;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A list of single values. */
record ValueMembership(Lookup lookup, boolean hasNull) implements Membership {
  /** The values that the items have in one field. */
  static ValueMembership of(Items items, int field, SetOptions options) {
    return new ValueMembership(
        items.domains().get(field).lookup(items.members(field), options),
        IntStream.range(0, items.size()).anyMatch(item -> items.get(item, field) == null));
  }

  @Override
  public String strategy() {
    return lookup.set().strategy().name();
  }

  @Override
  public long bytes() {
    return lookup.set().bytes();
  }

  @Override
  public byte test(@Nullable Object[] key) {
    Object value = key[0];
    return Truth.ofMembership(value != null && lookup.contains(value), value == null, hasNull);
  }

  @Override
  public Condition.Evaluator newEvaluator(List<Integer> columns) {
    Vector keys = lookup.newKeys();
    return ColumnTest.evaluator(
        columns.get(0),
        (column, rows, count, truth) -> {
          keys.read(column, rows, count);
          lookup.test(keys, truth);
          Truth.ofMembership(truth, keys, hasNull);
        });
  }
}
