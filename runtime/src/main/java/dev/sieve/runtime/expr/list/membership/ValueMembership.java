package dev.sieve.runtime.expr.list.membership;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.compare.ColumnTest;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.Truth;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A list of single values. */
record ValueMembership(Lookup lookup, boolean hasNull) implements Membership {
  /** The values that the items have in one field. */
  static ValueMembership of(Items items, int field, @Nullable Strategy forced) {
    return new ValueMembership(
        items.domains().get(field).lookup(items.members(field), forced),
        IntStream.range(0, items.size()).anyMatch(item -> items.get(item, field) == null));
  }

  @Override
  public String strategy() {
    return lookup.strategy().name();
  }

  @Override
  public long bytes() {
    return lookup.bytes();
  }

  @Override
  public byte test(@Nullable Object[] key) {
    return testValue(key[0]);
  }

  byte testValue(@Nullable Object value) {
    return Truth.ofMembership(value != null && lookup.contains(value), value == null, hasNull);
  }

  @Override
  public Condition.Evaluator newEvaluator(List<Integer> columns) {
    Lookup.Prober prober = lookup.newProber();
    return ColumnTest.evaluator(
        columns.get(0),
        (column, rows, count, truth) ->
            Truth.ofMembership(truth, prober.test(column, rows, count, truth), hasNull));
  }
}
