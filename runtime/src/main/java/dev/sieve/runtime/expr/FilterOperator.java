package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps the rows for which a condition is TRUE. */
public record FilterOperator(Operator input, Condition condition) implements Operator {
  @Override
  public Flow open(Context context) {
    return open(context, List.of());
  }

  @Override
  public Flow open(Context context, List<ValueTest> tests) {
    Supplier<Stage.Step> steps = condition.openFilter(context);
    ValueTest own = context.prompt() ? condition.valueTest(context) : null;
    Flow flow =
        input.open(
            context, own == null ? tests : Stream.concat(Stream.of(own), tests.stream()).toList());
    return (condition.threadSafe() ? flow : flow.serial()).then(Stage.inRowOrder(steps));
  }
}
