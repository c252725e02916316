package dev.sieve.logical.stats;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** What is expected of a node's rows. A column is estimated when it is first asked for. */
public final class Estimate {
  /** Keeps a product of many tables finite. */
  private static final double MAX_ROWS = 1e100;

  private final double rows;
  private final IntFunction<ColumnEstimate> source;
  private final Map<Integer, ColumnEstimate> columns = new HashMap<>();

  Estimate(double rows, IntFunction<ColumnEstimate> source) {
    this.rows = bounded(rows);
    this.source = source;
  }

  static Estimate ofRows(double rows) {
    return new Estimate(rows, column -> ColumnEstimate.unknown(bounded(rows)));
  }

  /** A number of rows that is finite and at least 1, whatever a statistic has claimed. */
  public static double bounded(double rows) {
    return rows >= 1 ? Math.min(rows, MAX_ROWS) : 1;
  }

  public double rows() {
    return rows;
  }

  public ColumnEstimate column(int index) {
    return columns.computeIfAbsent(index, key -> source.apply(key).atMost(rows));
  }

  /** The rows that pass all of the conditions. */
  Estimate filter(List<RexNode> conditions) {
    Selectivity selectivity = new Selectivity(this::column);
    double share = selectivity.of(conditions);
    return new Estimate(
        rows * share,
        index -> {
          ColumnEstimate column = column(index);
          List<RexNode> own =
              conditions.stream()
                  .filter(c -> RelOptUtil.InputFinder.bits(c).equals(ImmutableBitSet.of(index)))
                  .toList();
          if (own.isEmpty()) {
            return column.sampled(rows, share);
          }
          double ownShare = selectivity.of(own);
          return new ColumnEstimate(
                  column.distinct() * ownShare,
                  0,
                  column.range(),
                  column.sourceRows(),
                  column.guessed())
              .sampled(rows * ownShare, Math.min(1, share / ownShare));
        });
  }

  Estimate project(List<RexNode> expressions) {
    return new Estimate(rows, index -> new Selectivity(this::column).value(expressions.get(index)));
  }

  Estimate limit(double count) {
    return count >= rows ? this : new Estimate(count, this::column);
  }
}
