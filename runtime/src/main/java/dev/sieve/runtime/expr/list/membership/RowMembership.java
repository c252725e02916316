package dev.sieve.runtime.expr.list.membership;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Junction;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Positions;
import dev.sieve.runtime.vector.Truth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A list of row values.
 *
 * <p>Most lists can be {@linkplain PackedRows packed}, which settles every key without a NULL. In
 * any other, each field has a set of its own, and a key with a field that misses is FALSE at once.
 * The keys that are left are put together and looked up whole.
 *
 * @param numbers for each field, the number that stands for each of its values in a {@link Tuple}
 * @param partial null until an execution {@link #open opens} the list
 */
record RowMembership(
    List<ValueMembership> fields,
    List<Map<Object, Integer>> numbers,
    Set<Tuple> items,
    List<Tuple> itemsWithNulls,
    @Nullable PackedRows packed,
    @Nullable PartialMatches partial)
    implements Membership {
  /** The number of an item's field that equals no key's. */
  private static final int MATCHES_NO_KEY = -1;

  /** The number of a key's field that equals no item's. */
  private static final int MATCHES_NO_ITEM = -2;

  /** About the heap of an entry of {@link #numbers}. */
  private static final int NUMBER_BYTES = 72;

  static RowMembership of(Items list, @Nullable Strategy forced) {
    List<ValueMembership> fields = new ArrayList<>();
    List<Map<Object, Integer>> numbers = new ArrayList<>();
    for (int field = 0; field < list.width(); field++) {
      fields.add(ValueMembership.of(list, field, forced));
      numbers.add(new HashMap<>());
    }
    Set<Tuple> items = new HashSet<>();
    for (int item = 0; item < list.size(); item++) {
      int[] tuple = new int[list.width()];
      for (int field = 0; field < tuple.length; field++) {
        tuple[field] = number(list.get(item, field), fields.get(field), numbers.get(field));
      }
      items.add(new Tuple(tuple));
    }
    return new RowMembership(
        fields,
        numbers,
        items,
        items.stream().filter(Tuple::hasNull).toList(),
        PackedRows.of(list, fields.stream().map(ValueMembership::lookup).toList()),
        null);
  }

  private static int number(
      @Nullable Object value, ValueMembership field, Map<Object, Integer> numbers) {
    if (value == null) {
      return Tuple.NULL;
    }
    return value == NoMatch.INSTANCE
        ? MATCHES_NO_KEY
        : numbers.computeIfAbsent(field.lookup().key(value), key -> numbers.size() + 1);
  }

  @Override
  public String strategy() {
    return Strategy.HASH.name();
  }

  @Override
  public long bytes() {
    return fields.stream().mapToLong(ValueMembership::bytes).sum()
        + numbers.stream().mapToLong(Map::size).sum() * NUMBER_BYTES * (packed == null ? 1 : 2)
        + (long) items.size() * Tuple.BYTES
        + (packed == null ? 0 : packed.set().bytes());
  }

  @Override
  public Membership open(Execution execution) {
    PartialMatches matches = new PartialMatches(items, itemsWithNulls, execution);
    return new RowMembership(fields, numbers, items, itemsWithNulls, packed, matches);
  }

  @Override
  public byte test(@Nullable Object[] key) {
    int[] numbered = new int[key.length];
    for (int i = 0; i < key.length; i++) {
      Object value = key[i];
      if (value != null) {
        numbered[i] =
            numbers.get(i).getOrDefault(fields.get(i).lookup().key(value), MATCHES_NO_ITEM);
      }
    }
    Tuple tuple = new Tuple(numbered);
    if (!tuple.hasNull() && items.contains(tuple)) {
      return Truth.TRUE;
    }
    return requireNonNull(partial).exist(tuple) ? Truth.UNKNOWN : Truth.FALSE;
  }

  @Override
  public Condition.Evaluator newEvaluator(List<Integer> columns) {
    Condition.Evaluator first = packed == null ? byFields(columns) : packed.newEvaluator(columns);
    @Nullable Object[] key = new Object[columns.size()];
    return new Condition.Evaluator() {
      private int[] open = new int[0];

      @Override
      public void evaluate(Batch batch, byte[] truth) {
        first.evaluate(batch, truth);
        if (open.length < batch.size()) {
          open = new int[batch.size()];
        }
        if (packed == null) {
          Truth.isNotFalse(truth, batch.size());
        }
        int count =
            Positions.of(truth, batch.size(), packed == null ? Truth.TRUE : Truth.UNKNOWN, open);
        for (int i = 0; i < count; i++) {
          for (int field = 0; field < key.length; field++) {
            key[field] = batch.column(columns.get(field)).get(batch.rows()[open[i]]);
          }
          truth[open[i]] = test(key);
        }
      }
    };
  }

  private Condition.Evaluator byFields(List<Integer> columns) {
    List<Condition.Evaluator> tests = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      tests.add(fields.get(i).newEvaluator(List.of(columns.get(i))));
    }
    return new Junction.Evaluator(tests, Truth.FALSE);
  }
}
