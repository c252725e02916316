package dev.sieve.runtime.compare;

import dev.sieve.runtime.batch.Keys;
import dev.sieve.runtime.batch.Truth;
import dev.sieve.runtime.flow.Condition;
import dev.sieve.runtime.flow.Context;
import java.util.function.Supplier;

/** Compares two columns. */
public record PairCondition(int left, Comparison comparison, int right, Order order)
    implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Comparer comparer = order.comparer();
    return () -> {
      Keys a = comparer.newKeys();
      Keys b = comparer.newKeys();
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
