package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.OversizedBatch;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a step whose expressions may fail. If it fails on a batch, the batch is tried again a row
 * at a time, so that the rows before the one that fails come before its error. If its results are
 * {@linkplain OversizedBatch too large}, it is tried again in smaller pieces.
 */
final class RowOrderStream implements BatchStream {
  private static final int SHRINK = 8;

  /** Pieces that have been too large double again after this many that were not. */
  private static final int PIECES_BEFORE_GROWTH = 16;

  private final BatchStream input;
  private final Stage.Step step;

  /** A batch that is going through in pieces, and the first position that is left of it. */
  private @Nullable Batch whole;

  private int position;

  /** The positions before this go one at a time. */
  private int failedUntil;

  private int maxRows = Settings.MAX_BATCH_SIZE;
  private int untilGrowth;

  RowOrderStream(BatchStream input, Stage.Step step) {
    this.input = input;
    this.step = step;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = whole == null ? input.next() : whole;
      if (batch == null) {
        return null;
      }
      int count = position < failedUntil ? 1 : Math.min(maxRows, batch.size() - position);
      whole = batch;
      try {
        Batch result = step.apply(batch.slice(position, count));
        advance(batch, count);
        if (result != null) {
          return result;
        }
      } catch (OversizedBatch e) {
        if (count == 1) {
          throw e;
        }
        maxRows = Math.max(1, count / SHRINK);
        untilGrowth = e.isPure() ? PIECES_BEFORE_GROWTH : 0;
      } catch (RuntimeException e) {
        if (count == 1 || !isAboutData(e)) {
          throw e;
        }
        failedUntil = position + count;
      }
    }
  }

  /** Whether a value may have caused a failure, and not the state of the query or the machine. */
  static boolean isAboutData(Throwable failure) {
    return failure instanceof SieveException own
        ? own.reason().isAboutData()
        : failure instanceof RuntimeException;
  }

  private void advance(Batch batch, int count) {
    position += count;
    if (position == batch.size()) {
      whole = null;
      position = 0;
      failedUntil = 0;
    }
    if (untilGrowth > 0 && --untilGrowth == 0 && maxRows < Settings.MAX_BATCH_SIZE) {
      maxRows *= 2;
      untilGrowth = PIECES_BEFORE_GROWTH;
    }
  }
}
