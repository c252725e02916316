package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import java.util.function.Supplier;

/** IS NULL. Of a column it reads validity bits, and no value. */
public record NullCondition(Expression operand) implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Expression.Evaluator> evaluators = operand.open(context);
    return () -> {
      Expression.Evaluator evaluator = evaluators.get();
      return (batch, truth) -> {
        Values values = evaluator.evaluate(batch);
        values.column().readNulls(values.rows(), batch.size(), truth);
      };
    };
  }
}
