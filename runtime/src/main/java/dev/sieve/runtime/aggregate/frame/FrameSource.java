package dev.sieve.runtime.aggregate.frame;

import dev.sieve.runtime.vector.Batch;

/** The rows of a window, in its order. Their positions run on from one partition to the next. */
@FunctionalInterface
public interface FrameSource {
  /**
   * Some consecutive rows from a position on: at least one and at most {@code count}, as the rows
   * from 0 of a batch. They stay readable until the evaluation that asked for them returns.
   */
  Batch slice(long from, int count);
}
