package dev.sieve.profile;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one of Sieve's nodes did. Figures add up over threads, and over the runs of a correlated
 * input.
 *
 * @param rowsIn the rows that it took from all its inputs; for a scan, the rows that it read
 * @param time the time in the node and its inputs
 * @param strategy the kind of set or table that it used, or null if it has none
 * @param join what it built and probed, or null if it is no join or never started
 */
public record NodeFigures(
    long rowsIn,
    long rowsOut,
    Duration time,
    @Nullable String strategy,
    @Nullable JoinFigures join) {
  @Override
  public String toString() {
    return "rows in = "
        + rowsIn
        + ", rows out = "
        + rowsOut
        + ", time = "
        + millis(time)
        + (strategy == null ? "" : ", strategy = " + strategy)
        + (join == null ? "" : ", " + join);
  }

  static String millis(Duration time) {
    return String.format(Locale.ROOT, "%.2f ms", time.toNanos() / 1e6);
  }
}
