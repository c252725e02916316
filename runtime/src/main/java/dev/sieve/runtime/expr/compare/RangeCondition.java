package dev.sieve.runtime.expr.compare;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares a column with one constant, or with several that are not NULL and must all hold. A
 * dictionary is compared once, and its results are then picked by index.
 */
public record RangeCondition(int column, Order order, List<Bound> bounds) implements Condition {
  /** Holds for the values for which {@code value <comparison> constant} does. */
  public record Bound(ComparisonOperator comparison, Constant constant) {}

  /** The constants are computed for the first row that gets here, so a guard protects them too. */
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<List<Comparer.Limit>> limits = Suppliers.memoize(() -> limits(context));
    return () -> {
      Supplier<ColumnTest> test = Suppliers.memoize(() -> test(limits.get()));
      return ColumnTest.evaluator(
          column, (values, rows, count, truth) -> test.get().apply(values, rows, count, truth));
    };
  }

  private List<Comparer.Limit> limits(Context context) {
    List<Comparer.Limit> limits = new ArrayList<>();
    for (Bound bound : bounds) {
      Vector key = order.comparer().newKeys();
      key.read(
          new ValueColumn(new @Nullable Object[] {bound.constant().value(context)}), Batch.ALL, 1);
      limits.add(new Comparer.Limit(bound.comparison(), key));
    }
    return limits;
  }

  private ColumnTest test(List<Comparer.Limit> limits) {
    if (limits.get(0).value().nulls()[0] != 0) {
      return (values, rows, count, truth) -> Arrays.fill(truth, 0, count, Truth.UNKNOWN);
    }
    Vector keys = order.comparer().newKeys();
    Comparer.Test within = order.comparer().within(limits);
    return (values, rows, count, truth) -> {
      keys.read(values, rows, count);
      within.apply(keys, truth);
      Truth.unknownWhereNull(truth, keys);
    };
  }
}
