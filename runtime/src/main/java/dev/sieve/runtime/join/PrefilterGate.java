package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.NodeStats;

/**
 * Decides, for one stream, when a prefilter is worth applying. It samples a window of rows, and
 * pauses if too few were pruned. Each poor window doubles the pause, and a good one resets it.
 */
final class PrefilterGate {
  static final int FIRST_PAUSE_WINDOWS = 10;
  static final int LONGEST_PAUSE_WINDOWS = 128;

  private final int window;
  private final double minPrunedRatio;
  private final NodeStats stats;
  private int pauseWindows = FIRST_PAUSE_WINDOWS;
  private long rowsToSkip;
  private long sampled;
  private long pruned;

  PrefilterGate(int window, double minPrunedRatio, NodeStats stats) {
    this.window = window;
    this.minPrunedRatio = minPrunedRatio;
    this.stats = stats;
  }

  /** Whether to apply the prefilter to the next batch. If so, {@link #report} must follow. */
  boolean admits(int rows) {
    if (rowsToSkip > 0) {
      rowsToSkip -= rows;
      return false;
    }
    return true;
  }

  void report(int rows, int kept) {
    stats.add(NodeStats.Counter.ROWS_PRUNED, rows - kept);
    sampled += rows;
    pruned += rows - kept;
    if (sampled < window) {
      return;
    }
    if (pruned < minPrunedRatio * sampled) {
      rowsToSkip = (long) pauseWindows * window;
      pauseWindows = Math.min(LONGEST_PAUSE_WINDOWS, 2 * pauseWindows);
    } else {
      pauseWindows = FIRST_PAUSE_WINDOWS;
    }
    sampled = 0;
    pruned = 0;
  }
}
