package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The whole of a predicate, with what is true of its parts together.
 *
 * @param sharing whether it has {@link Shared} expressions
 */
public record CompiledCondition(Condition condition, boolean sharing, boolean threadSafe)
    implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> evaluators = condition.open(context);
    if (!sharing) {
      return evaluators;
    }
    return () -> {
      Evaluator evaluator = evaluators.get();
      return (batch, truth) -> evaluator.evaluate(Shared.startOn(batch), truth);
    };
  }

  @Override
  public Supplier<Stage.Step> openFilter(Context context) {
    Supplier<Stage.Step> steps = condition.openFilter(context);
    if (!sharing) {
      return steps;
    }
    return () -> {
      Stage.Step step = steps.get();
      return batch -> {
        Batch kept = step.apply(Shared.startOn(batch));
        return kept == null ? null : kept.withColumns(batch.columns());
      };
    };
  }

  @Override
  public @Nullable ValueTest valueTest(Context context) {
    return condition.valueTest(context);
  }

  @Override
  public @Nullable ValueTest partialTest(Context context) {
    return condition.partialTest(context);
  }
}
