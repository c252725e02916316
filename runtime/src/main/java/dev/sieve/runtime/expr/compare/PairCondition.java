package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.function.Supplier;

/** Compares two columns. */
public record PairCondition(int left, ComparisonOperator comparison, int right, Order order)
    implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Comparer comparer = order.comparer();
    return () -> {
      Vector a = comparer.newKeys();
      Vector b = comparer.newKeys();
      return (batch, truth) -> {
        a.read(batch, left);
        b.read(batch, right);
        comparer.compare(a, comparison, b, Comparer.EACH, truth);
        Truth.unknownWhereNull(truth, a);
        Truth.unknownWhereNull(truth, b);
      };
    };
  }
}
