package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Applies a condition, such as a list, to a batch whose columns are the values of some expressions.
 */
public record KeyedCondition(List<Expression> keys, Condition condition) implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> tests = condition.open(context);
    List<Supplier<Expression.Evaluator>> opened =
        keys.stream().map(key -> key.open(context)).toList();
    return () -> {
      Evaluator test = tests.get();
      List<Expression.Evaluator> evaluators = opened.stream().map(Supplier::get).toList();
      return (batch, truth) -> {
        Column[] columns = new Column[evaluators.size()];
        Arrays.setAll(columns, i -> evaluators.get(i).evaluate(batch).byPosition(batch.size()));
        test.evaluate(new Batch(columns, batch.size()), truth);
      };
    };
  }
}
