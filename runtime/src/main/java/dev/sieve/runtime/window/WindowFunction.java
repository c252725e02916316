package dev.sieve.runtime.window;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Context;
import org.jspecify.annotations.Nullable;

/** A function of a window. It is immutable, and opens an evaluator for each run. */
public abstract sealed class WindowFunction
    permits Ranking, OtherRowValue, SlidingAggregate, FrameAggregate {
  /** A function that adds up rows asks whether to stop once in this many. */
  static final int ROWS_PER_CHECK = 1 << 14;

  abstract Evaluator open(Context context);

  /** Is asked for each position of each partition, in their order. */
  @FunctionalInterface
  interface Evaluator {
    default void start(SortedPartition partition) {}

    @Nullable Object at(SortedPartition partition, int position, FrameRows frame);
  }

  /** The value of an argument that counts from 1, or null if it is NULL. */
  static @Nullable Long count(String function, @Nullable Object argument) {
    if (argument == null) {
      return null;
    } else if (argument instanceof Number number && number.longValue() >= 1) {
      return number.longValue();
    }
    throw new SieveException(
        SieveException.Reason.BAD_INPUT, function + " needs a count of 1 or more, not " + argument);
  }
}
