package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A step of a pipeline, which each thread applies to a stream of its own. */
@FunctionalInterface
public interface Stage {
  /**
   * Wraps a stream. The result returns null only when the input has, and nothing is pending. The
   * input may then resume with another morsel, and so must the result.
   */
  BatchStream apply(BatchStream input);

  /** What has a loop over single rows do this stage's work, or null if none can. */
  default @Nullable Consumer<RowLoop> fusion() {
    return null;
  }

  /** This stage, with a {@link #fusion}. */
  default Stage orIn(Consumer<RowLoop> fusion) {
    return new Stage() {
      @Override
      public BatchStream apply(BatchStream input) {
        return Stage.this.apply(input);
      }

      @Override
      public Consumer<RowLoop> fusion() {
        return fusion;
      }
    };
  }

  /** Turns one batch into another, or into null if no row is left. */
  @FunctionalInterface
  interface Step {
    @Nullable Batch apply(Batch batch);
  }

  /**
   * Like {@link #of}, for steps that may fail on a row: the rows before that one come before its
   * error. A step may so see a row twice, as it does if it throws {@link
   * dev.sieve.runtime.memory.OversizedBatch}.
   */
  static Stage inRowOrder(Supplier<Step> steps) {
    return input -> new RowOrderStream(input, steps.get());
  }

  /** Like {@link #inRowOrder}, for steps that only drop rows. */
  static Stage filter(Supplier<Step> steps) {
    return inRowOrder(steps)
        .orIn(
            loop -> {
              Step step = steps.get();
              Batch row = loop.row();
              loop.keep(() -> step.apply(row) != null);
            });
  }

  /** A stage that gives each stream its own step. */
  static Stage of(Supplier<Step> steps) {
    return input -> {
      Step step = steps.get();
      return () -> {
        for (Batch batch = input.next(); batch != null; batch = input.next()) {
          Batch result = step.apply(batch);
          if (result != null) {
            return result;
          }
        }
        return null;
      };
    };
  }
}
