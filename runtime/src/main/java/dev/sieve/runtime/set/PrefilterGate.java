package dev.sieve.runtime.set;

/**
 * Decides, for one stream, when a prefilter is worth applying. It samples a window of rows, and
 * pauses if too few were pruned. Each poor window doubles the pause, and a good one resets it.
 */
public final class PrefilterGate {
  static final int FIRST_PAUSE_WINDOWS = 10;
  static final int LONGEST_PAUSE_WINDOWS = 128;

  private final int window;
  private final double minPrunedRatio;
  private int pauseWindows = FIRST_PAUSE_WINDOWS;
  private long rowsToSkip;
  private boolean prunesWell;
  private long sampled;
  private long pruned;

  public PrefilterGate(int window, double minPrunedRatio) {
    this.window = window;
    this.minPrunedRatio = minPrunedRatio;
  }

  /** Whether to apply the prefilter to the next batch. If so, {@link #report} must follow. */
  public boolean admits(int rows) {
    if (rowsToSkip > 0) {
      rowsToSkip -= rows;
      return false;
    }
    return true;
  }

  public void report(int rows, int kept) {
    sampled += rows;
    pruned += rows - kept;
    if (sampled < window) {
      return;
    }
    prunesWell = pruned >= minPrunedRatio * sampled;
    if (!prunesWell) {
      rowsToSkip = (long) pauseWindows * window;
      pauseWindows = Math.min(LONGEST_PAUSE_WINDOWS, 2 * pauseWindows);
    } else {
      pauseWindows = FIRST_PAUSE_WINDOWS;
    }
    sampled = 0;
    pruned = 0;
  }

  /** Whether the last window was a good one. */
  public boolean prunesWell() {
    return prunesWell;
  }
}
