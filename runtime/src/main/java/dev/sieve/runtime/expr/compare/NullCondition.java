package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import java.util.function.Supplier;

/** IS NULL of a column. It reads validity bits, and no value. */
public record NullCondition(int column) implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    return () ->
        (batch, truth) -> batch.column(column).readNulls(batch.rows(), batch.size(), truth);
  }
}
