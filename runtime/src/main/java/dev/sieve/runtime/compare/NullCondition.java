package dev.sieve.runtime.compare;

import dev.sieve.runtime.flow.Condition;
import dev.sieve.runtime.flow.Context;
import java.util.function.Supplier;

/** IS NULL of a column. It reads validity bits, and no value. */
public record NullCondition(int column) implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    return () ->
        (batch, truth) -> batch.column(column).readNulls(batch.rows(), batch.size(), truth);
  }
}
