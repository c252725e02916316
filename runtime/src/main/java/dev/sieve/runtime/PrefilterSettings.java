package dev.sieve.runtime;

/**
 * The settings of a join's prefilter.
 *
 * @param enabled whether joins build prefilters
 * @param maxSpan the most values between the least and the greatest key that a bitmap may cover
 * @param minPrunedRatio the share of a window's rows that must be pruned to avoid a pause
 * @param window how many rows a probe samples before it judges the prefilter
 */
public record PrefilterSettings(boolean enabled, int maxSpan, double minPrunedRatio, int window) {
  public static final PrefilterSettings DEFAULT = new PrefilterSettings(true, 1 << 23, 0.5, 12_288);
}
