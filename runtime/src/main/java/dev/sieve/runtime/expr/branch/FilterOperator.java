package dev.sieve.runtime.expr.branch;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.ObservedOperator;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps the rows for which a condition is TRUE. Filters on top of each other run as one {@link
 * Conjunction}, which finds their best order, unless the rows of each are counted.
 *
 * @param movable whether the condition raises no error and has no side effect
 */
public record FilterOperator(Operator input, Condition condition, boolean movable)
    implements Operator {
  @Override
  public Flow open(Context context) {
    return open(context, List.of());
  }

  @Override
  public Flow open(Context context, List<ValueTest> tests) {
    if (!context.prompt()
        && !context.execution().isCounting()
        && input instanceof ObservedOperator observed
        && observed.operator() instanceof FilterOperator below) {
      Conjunction both = new Conjunction(Stream.concat(below.conjuncts(), conjuncts()).toList());
      return new FilterOperator(below.input, both, false).open(context, tests);
    }
    ValueTest exact =
        context.prompt() && !context.execution().isCounting() ? condition.valueTest(context) : null;
    ValueTest own = exact == null && context.prompt() ? condition.partialTest(context) : exact;
    Supplier<Stage.Step> steps = condition.openFilter(context);
    Flow flow =
        input.open(
            context, own == null ? tests : Stream.concat(Stream.of(own), tests.stream()).toList());
    return (condition.threadSafe() ? flow : flow.serial())
        .then(
            exact == null
                ? Stage.filter(steps)
                : Stage.inRowOrder(() -> withShortcut(steps.get(), exact))
                    .orIn(loop -> loop.keep(exact)));
  }

  private Stream<Conjunction.Conjunct> conjuncts() {
    return condition instanceof Conjunction all
        ? all.conjuncts().stream()
        : Stream.of(new Conjunction.Conjunct(condition, movable));
  }

  /** A batch of one row takes the test of its value, which starts no loop. */
  private static Stage.Step withShortcut(Stage.Step step, ValueTest test) {
    return batch -> {
      if (batch.size() > 1) {
        return step.apply(batch);
      }
      return test.mayPass().test(batch.column(test.column()).get(batch.rows()[0])) ? batch : null;
    };
  }
}
