package dev.sieve.profile;

import java.util.Locale;
import org.apiguardian.api.API;

/**
 * What a hash join built and probed.
 *
 * @param buildSide the input that went into the table: {@code left} or {@code right}
 * @param buildRows the rows read into the table
 * @param buildBytes the estimated size of the table and the rows that it kept
 * @param probeRows the rows whose key was looked for, by the prefilter or in the table
 * @param probeHits the rows whose key was found, before any residual condition
 * @param prefiltersBuilt how many bitmaps were made of the build's keys
 * @param rowsPruned the probe rows that a prefilter spared the lookup
 */
@API(status = API.Status.STABLE)
public record JoinFigures(
    String buildSide,
    long buildRows,
    long buildBytes,
    long probeRows,
    long probeHits,
    long prefiltersBuilt,
    long rowsPruned) {
  /** The share of the probe rows whose key was found, from 0 to 1. It is 0 if there were none. */
  public double hitRate() {
    return probeRows == 0 ? 0 : (double) probeHits / probeRows;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "build side = %s, build rows = %d, build bytes = %d, probe hit rate = %s,"
            + " prefilters built = %d, rows pruned = %d",
        buildSide,
        buildRows,
        buildBytes,
        probeRows == 0 ? "n/a" : String.format(Locale.ROOT, "%.2f%%", 100 * hitRate()),
        prefiltersBuilt,
        rowsPruned);
  }
}
