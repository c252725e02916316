package dev.sieve.runtime.window;

/**
 * The positions in one row's frame, as ascending ranges, which may be empty. An exclusion leaves up
 * to three: the rows before the peers, the current row, and the rows after the peers.
 */
final class FrameRows {
  static final int MAX_RANGES = 3;

  private final int[] starts = new int[MAX_RANGES];
  private final int[] ends = new int[MAX_RANGES];
  private int ranges;

  void clear() {
    ranges = 0;
  }

  /** Adds the positions from {@code start} up to, but without, {@code end}. */
  void add(int start, int end) {
    starts[ranges] = start;
    ends[ranges++] = Math.max(start, end);
  }

  int ranges() {
    return ranges;
  }

  int start(int range) {
    return starts[range];
  }

  int end(int range) {
    return ends[range];
  }
}
