package dev.sieve.runtime.expr.compare;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.InputColumn;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares an expression with constants, and reads it once for all of them. A constant may be NULL
 * only if it is the only one.
 *
 * @param ranges the condition holds if all bounds of one of these do
 */
public record RangeCondition(Expression operand, Order order, List<List<Bound>> ranges)
    implements Condition {
  /** Holds for the values for which {@code value <comparison> constant} does. */
  public record Bound(ComparisonOperator comparison, Constant constant) {}

  /** The constants are computed for the first row that gets here, so a guard protects them too. */
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Expression.Evaluator> evaluators = operand.open(context);
    Supplier<List<Column>> constants =
        Suppliers.memoize(
            () ->
                ranges.stream()
                    .flatMap(List::stream)
                    .<Column>map(
                        bound ->
                            new ValueColumn(
                                new @Nullable Object[] {bound.constant().value(context)}))
                    .toList());
    return () -> {
      Expression.Evaluator evaluator = evaluators.get();
      Supplier<ColumnTest> boxed =
          Suppliers.memoize(() -> test(order.comparer(true), constants.get()));
      Supplier<ColumnTest> unboxed =
          Suppliers.memoize(() -> test(order.comparer(false), constants.get()));
      return (batch, truth) -> {
        Values values = evaluator.evaluate(batch);
        (values.isBoxed() ? boxed : unboxed)
            .get()
            .apply(values.column(), values.rows(), batch.size(), truth);
      };
    };
  }

  @Override
  public @Nullable ValueTest valueTest(Context context) {
    if (!(operand instanceof InputColumn column)) {
      return null;
    }
    Predicate<Object> any = null;
    for (List<Bound> range : ranges) {
      Predicate<Object> all = null;
      for (Bound bound : range) {
        Predicate<Object> test = valueTest(bound, context);
        if (test == null) {
          return null;
        }
        all = all == null ? test : all.and(test);
      }
      any = any == null ? all : any.or(Objects.requireNonNull(all));
    }
    Predicate<Object> within = Objects.requireNonNull(any);
    return new ValueTest(column.index(), value -> value != null && within.test(value));
  }

  private @Nullable Predicate<Object> valueTest(Bound bound, Context context) {
    try {
      Object constant = bound.constant().value(context);
      return constant == null ? value -> false : order.test(bound.comparison(), constant);
    } catch (RuntimeException e) {
      // The condition itself raises this error, if a row gets to it.
      return null;
    }
  }

  private ColumnTest test(Comparer comparer, List<Column> constants) {
    if (constants.get(0).get(0) == null) {
      return (values, rows, count, truth) -> Arrays.fill(truth, 0, count, Truth.UNKNOWN);
    }
    Iterator<Column> next = constants.iterator();
    List<Comparer.Test> tests = new ArrayList<>();
    for (List<Bound> range : ranges) {
      List<Comparer.Limit> limits = new ArrayList<>();
      for (Bound bound : range) {
        Vector key = comparer.newKeys();
        key.read(next.next(), Batch.ALL, 1);
        limits.add(new Comparer.Limit(bound.comparison(), key));
      }
      tests.add(comparer.within(limits));
    }
    Vector keys = comparer.newKeys();
    Comparer.Test any = Comparer.combine(tests, Truth.TRUE);
    return (values, rows, count, truth) -> {
      keys.read(values, rows, count);
      any.apply(keys, truth);
      Truth.unknownWhereNull(truth, keys);
    };
  }
}
