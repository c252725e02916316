package dev.sieve.runtime.aggregate.function;

import java.util.Arrays;

/** Finds the value of one rank among some longs, in linear time on average. */
final class Quickselect {
  /** A range this short is sorted. */
  private static final int SHORT = 16;

  private Quickselect() {}

  /**
   * Rearranges the first {@code size} values so that the one at {@code rank} is where a sort would
   * put it, and none after it is less.
   */
  static void select(long[] values, int size, int rank) {
    int from = 0;
    int to = size;
    // Pivots that go on being bad leave the rest to the sort, so that no input is quadratic.
    for (int rounds = 2 * Integer.SIZE; to - from > SHORT && rounds > 0; rounds--) {
      long a = values[from + (to - from) / 4];
      long b = values[(from + to) >>> 1];
      long c = values[to - 1 - (to - from) / 4];
      long pivot = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
      int less = partition(values, from, to, pivot);
      if (rank < less) {
        to = less;
      } else if (less > from) {
        from = less;
      } else {
        // The pivot is the least value, so those equal to it come next.
        from = pivot == Long.MAX_VALUE ? to : partition(values, from, to, pivot + 1);
        if (rank < from) {
          return;
        }
      }
    }
    Arrays.sort(values, from, to);
  }

  /** Moves the values below a bound to the front, with no branch on them, and returns their end. */
  private static int partition(long[] values, int from, int to, long bound) {
    int end = from;
    for (int i = from; i < to; i++) {
      long value = values[i];
      values[i] = values[end];
      values[end] = value;
      long difference = value - bound;
      end += (int) ((difference ^ ((value ^ bound) & (difference ^ value))) >>> (Long.SIZE - 1));
    }
    return end;
  }
}
