package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Supplier;

/** A column of the batch. */
public record InputColumn(ValueType type, int index) implements Expression {
  @Override
  public Supplier<Evaluator> open(Context context) {
    return () -> batch -> new Values(batch.column(index), batch.rows());
  }
}
