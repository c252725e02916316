package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One stream through a pipeline's stages, which works on one morsel at a time. */
final class Lane {
  private final Execution execution;
  private final BatchStream output;
  private @Nullable BatchStream morsel;

  Lane(Execution execution, List<Stage> stages) {
    this.execution = execution;
    BatchStream stream = this::nextInput;
    for (Stage stage : stages) {
      stream = stage.apply(stream);
    }
    this.output = stream;
  }

  void start(BatchStream newMorsel) {
    morsel = newMorsel;
  }

  /** The next result of the current morsel, or null once it has none left. */
  @Nullable Batch next() {
    return output.next();
  }

  private @Nullable Batch nextInput() {
    if (morsel == null) {
      return null;
    }
    execution.checkStop();
    Batch batch = morsel.next();
    if (batch == null) {
      morsel = null;
    }
    return batch;
  }
}
