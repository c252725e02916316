package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A three-valued predicate over batches. It is part of a prepared plan, and so immutable. */
public interface Condition {
  /** Does what one run needs once, and returns the means to give each stream an evaluator. */
  Supplier<Evaluator> open(Context context);

  /** Like {@link #open}, for steps that keep the rows for which it is TRUE. */
  default Supplier<Stage.Step> openFilter(Context context) {
    Supplier<Evaluator> evaluators = open(context);
    return () -> new Selector(evaluators.get(), Truth.TRUE);
  }

  /**
   * A cheap test of one column that passes wherever this condition is TRUE, and maybe elsewhere.
   */
  default @Nullable ValueTest partialTest(Context context) {
    return valueTest(context);
  }

  /**
   * A cheap test of one column that passes exactly where this condition is TRUE, if there is one.
   */
  default @Nullable ValueTest valueTest(Context context) {
    return null;
  }

  /** Whether several streams may evaluate it at once. */
  default boolean threadSafe() {
    return true;
  }

  /** Evaluates a condition for one stream. */
  @FunctionalInterface
  interface Evaluator {
    /** Writes a {@link Truth} value for each position in the batch's selection. */
    void evaluate(Batch batch, byte[] truth);
  }
}
