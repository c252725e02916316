package dev.sieve.runtime.aggregate.frame;

/**
 * The frames of some consecutive rows. Each is one range of positions, or up to three if rows are
 * excluded from its middle. A range has its start but not its end, and is empty unless that is
 * greater.
 *
 * @param starts by range and then by row. The number of ranges is the same for all of a window's
 *     rows
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Frames(int size, long[][] starts, long[][] ends) {
  static final int MAX_RANGES = 3;

  int ranges() {
    return starts.length;
  }

  /** That of the ranges that are not empty. */
  long leastStart() {
    long least = Long.MAX_VALUE;
    for (int r = 0; r < starts.length; r++) {
      for (int row = 0; row < size; row++) {
        least = starts[r][row] < ends[r][row] ? Math.min(least, starts[r][row]) : least;
      }
    }
    return least;
  }

  long greatestEnd() {
    long greatest = 0;
    for (int r = 0; r < starts.length; r++) {
      for (int row = 0; row < size; row++) {
        greatest = starts[r][row] < ends[r][row] ? Math.max(greatest, ends[r][row]) : greatest;
      }
    }
    return greatest;
  }

  /** Whether a row has the frame of the row before it. */
  boolean repeats(int row) {
    boolean same = row > 0;
    for (int r = 0; same && r < starts.length; r++) {
      same = starts[r][row] == starts[r][row - 1] && ends[r][row] == ends[r][row - 1];
    }
    return same;
  }
}
