package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a step whose expressions may fail. If it fails on a batch, the batch is tried again a row
 * at a time, so that the rows before the one that fails come before its error.
 */
final class RowOrderStream implements BatchStream {
  private final BatchStream input;
  private final Stage.Step step;
  private @Nullable Batch failed;
  private int position;

  RowOrderStream(BatchStream input, Stage.Step step) {
    this.input = input;
    this.step = step;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = failed == null ? input.next() : nextRow(failed);
      if (batch == null) {
        return null;
      }
      try {
        Batch result = step.apply(batch);
        if (result != null) {
          return result;
        }
      } catch (RuntimeException e) {
        if (batch.size() == 1 || !isAboutData(e)) {
          throw e;
        }
        failed = batch;
        position = 0;
      }
    }
  }

  /** Whether a value may have caused a failure, and not the state of the query or the machine. */
  static boolean isAboutData(Throwable failure) {
    return failure instanceof SieveException own
        ? own.reason().isAboutData()
        : failure instanceof RuntimeException;
  }

  private Batch nextRow(Batch batch) {
    Batch row = new Batch(batch.columns(), new int[] {batch.rows()[position++]}, 1);
    if (position == batch.size()) {
      failed = null;
    }
    return row;
  }
}
