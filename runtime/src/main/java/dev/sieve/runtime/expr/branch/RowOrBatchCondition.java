package dev.sieve.runtime.expr.branch;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.HotCode;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One condition in two forms: generated code for a batch of one row, and kernels for the others.
 */
public record RowOrBatchCondition(HotCode<RowExpression> code, Condition kernels)
    implements Condition {
  @Override
  public Supplier<Condition.Evaluator> open(Context context) {
    Function<Batch, RowExpression.@Nullable Bound> hot = HotCode.forSingleRows(code, context);
    Supplier<Condition.Evaluator> evaluators = kernels.open(context);
    return () -> {
      Condition.Evaluator evaluator = evaluators.get();
      return (batch, truth) -> {
        RowExpression.Bound bound = hot.apply(batch);
        if (bound != null) {
          truth[0] = truthOfRow(bound, batch);
        } else {
          evaluator.evaluate(batch, truth);
        }
      };
    };
  }

  @Override
  public Supplier<Stage.Step> openFilter(Context context) {
    Function<Batch, RowExpression.@Nullable Bound> hot = HotCode.forSingleRows(code, context);
    Supplier<Stage.Step> steps = kernels.openFilter(context);
    return () -> {
      Stage.Step step = steps.get();
      return batch -> {
        RowExpression.Bound bound = hot.apply(batch);
        return bound == null
            ? step.apply(batch)
            : truthOfRow(bound, batch) == Truth.TRUE ? batch : null;
      };
    };
  }

  @Override
  public @Nullable ValueTest valueTest(Context context) {
    return kernels.valueTest(context);
  }

  @Override
  public boolean threadSafe() {
    return kernels.threadSafe();
  }

  private static byte truthOfRow(RowExpression.Bound code, Batch batch) {
    return Truth.of(code.apply(batch.columns(), batch.rows()[0]));
  }

  @Override
  public @Nullable ValueTest partialTest(Context context) {
    return kernels.partialTest(context);
  }
}
