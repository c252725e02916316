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
    return () -> {
      Keys a = order.newKeys();
      Keys b = order.newKeys();
      return (batch, truth) -> {
        a.read(batch, left);
        b.read(batch, right);
        order.compare(a, comparison, b, Order.EACH, truth);
        Truth.unknownWhereNull(truth, a);
        Truth.unknownWhereNull(truth, b);
      };
    };
  }
}
