package dev.sieve.logical.stats;

import com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/**
 * What is expected of one column of a node's rows.
 *
 * @param distinct the number of different values, at least 1
 * @param range as in {@link ColumnStatistics}
 * @param sourceRows the rows of the table or grouping that the column comes from, before filters
 * @param guessed whether {@code distinct} rests on no statistic
 */
public record ColumnEstimate(
    double distinct,
    double nullShare,
    @Nullable Range<Double> range,
    double sourceRows,
    boolean guessed) {

  public ColumnEstimate {
    distinct = distinct >= 1 ? distinct : 1;
  }

  /** A column about which nothing is known, and that may differ in every row. */
  static ColumnEstimate unknown(double rows) {
    return new ColumnEstimate(rows, 0, null, rows, true);
  }

  ColumnEstimate withDistinct(double count) {
    return new ColumnEstimate(count, nullShare, range, sourceRows, guessed);
  }

  ColumnEstimate atMost(double count) {
    return distinct <= count ? this : withDistinct(count);
  }

  /** The column when a random share of its rows is kept. A value goes if all of its rows do. */
  ColumnEstimate sampled(double rows, double share) {
    return withDistinct(distinct * (1 - Math.pow(1 - share, Math.max(1, rows / distinct))));
  }

  /** The column of an outer join's side that may be missing. */
  public ColumnEstimate padded() {
    return new ColumnEstimate(
        distinct, Math.max(nullShare, JoinSelectivity.LEAST_UNMATCHED), range, sourceRows, guessed);
  }
}
