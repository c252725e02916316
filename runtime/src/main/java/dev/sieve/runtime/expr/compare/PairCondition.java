package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.function.Supplier;

/** Compares two expressions, as objects if both give objects. */
public record PairCondition(
    Expression left, ComparisonOperator comparison, Expression right, Order order)
    implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Expression.Evaluator> lefts = left.open(context);
    Supplier<Expression.Evaluator> rights = right.open(context);
    return () -> {
      Expression.Evaluator first = lefts.get();
      Expression.Evaluator second = rights.get();
      Keys boxed = new Keys(order.comparer(true));
      Keys unboxed = new Keys(order.comparer(false));
      return (batch, truth) -> {
        Values a = first.evaluate(batch);
        Values b = second.evaluate(batch);
        Keys keys = a.isBoxed() && b.isBoxed() ? boxed : unboxed;
        a.readInto(keys.left, batch.size());
        b.readInto(keys.right, batch.size());
        keys.comparer.compare(keys.left, comparison, keys.right, Comparer.EACH, truth);
        Truth.unknownWhereNull(truth, keys.left);
        Truth.unknownWhereNull(truth, keys.right);
      };
    };
  }

  private record Keys(Comparer comparer, Vector left, Vector right) {
    Keys(Comparer comparer) {
      this(comparer, comparer.newKeys(), comparer.newKeys());
    }
  }
}
