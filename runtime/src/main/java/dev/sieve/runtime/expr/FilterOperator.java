package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Truth;
import java.util.function.Supplier;

/** Keeps the rows for which a condition is TRUE. */
public record FilterOperator(Operator input, Condition condition) implements Operator {
  @Override
  public Flow open(Context context) {
    Supplier<Condition.Evaluator> evaluators = condition.open(context);
    Flow flow = input.open(context);
    return (condition.threadSafe() ? flow : flow.serial())
        .then(Stage.inRowOrder(() -> new Selector(evaluators.get(), Truth.TRUE)));
  }
}
