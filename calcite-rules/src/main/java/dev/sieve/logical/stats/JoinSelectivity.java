package dev.sieve.logical.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Estimates how a join's inputs match. Of two key columns, the one with fewer values is taken to
 * have only values that the other has.
 */
public final class JoinSelectivity {
  /** An anti join is written to find something, even where the keys suggest that all match. */
  static final double LEAST_UNMATCHED = 0.1;

  /** Products of distinct counts within this factor of each other are equal, as samples go. */
  private static final double SAMPLE_ERROR = 1.5;

  private JoinSelectivity() {}

  /** The logarithm of the share of all combinations of rows in which these columns are equal. */
  public static double logOfEqual(List<ColumnEstimate> columns) {
    double[] counts = distinctCounts(columns);
    double share = Math.log(Arrays.stream(counts).min().orElse(1));
    for (int i = 0; i < counts.length; i++) {
      share += Math.log((1 - columns.get(i).nullShare()) / counts[i]);
    }
    return share;
  }

  /**
   * How many times more pairs match on several keys than if the keys were independent. Together
   * they are usually the key of one table, and have no more values than it has rows.
   */
  public static double correlation(List<ColumnEstimate> left, List<ColumnEstimate> right) {
    double independent = 1;
    double largest = 1;
    double leftValues = 1;
    double rightValues = 1;
    for (int i = 0; i < left.size(); i++) {
      double[] counts = distinctCounts(List.of(left.get(i), right.get(i)));
      double values = Math.max(counts[0], counts[1]);
      independent *= values;
      largest = Math.max(largest, values);
      leftValues *= counts[0];
      rightValues *= counts[1];
    }
    double leftRows = left.stream().mapToDouble(ColumnEstimate::sourceRows).max().orElse(1);
    double rightRows = right.stream().mapToDouble(ColumnEstimate::sourceRows).max().orElse(1);
    double keyRows =
        leftValues > SAMPLE_ERROR * rightValues
            ? leftRows
            : rightValues > SAMPLE_ERROR * leftValues ? rightRows : Math.min(leftRows, rightRows);
    return Math.max(1, independent / Math.max(largest, keyRows));
  }

  /**
   * The rows that a join gives for each row of its left input, not counting unmatched right rows.
   *
   * @param columns the columns that the conditions refer to
   * @param onRight those of them that belong to the right input
   */
  public static double rowsPerLeftRow(
      JoinRelType type,
      List<RexNode> conditions,
      IntFunction<ColumnEstimate> columns,
      ImmutableBitSet onRight,
      double rightRows) {
    if (type == JoinRelType.LEFT_MARK) {
      return 1;
    }
    Selectivity selectivity = new Selectivity(columns);
    List<ColumnEstimate> left = new ArrayList<>();
    List<ColumnEstimate> right = new ArrayList<>();
    List<RexNode> residual = new ArrayList<>();
    double matches = rightRows;
    double matched = 1;
    for (RexNode condition : conditions) {
      List<RexNode> sides = keySides(condition, onRight);
      if (sides.isEmpty()) {
        residual.add(condition);
      } else {
        List<ColumnEstimate> pair = sides.stream().map(selectivity::value).toList();
        left.add(pair.get(0));
        right.add(pair.get(1));
        matches *= Math.exp(logOfEqual(pair));
        double[] counts = distinctCounts(pair);
        matched *= Math.min(1, counts[1] / counts[0]);
      }
    }
    matches *=
        (areOfOneTable(left) && areOfOneTable(right) ? correlation(left, right) : 1)
            * selectivity.of(residual);
    matched = Math.min(matched, matches);
    return switch (type) {
      case SEMI -> matched;
      case ANTI -> Math.max(LEAST_UNMATCHED, 1 - matched);
      case LEFT, FULL -> matches + 1 - matched;
      default -> matches;
    };
  }

  /** The left and the right operand of a condition that can be a hash key, or else nothing. */
  public static List<RexNode> keySides(RexNode condition, ImmutableBitSet onRight) {
    if (condition instanceof RexCall test
        && (test.isA(SqlKind.IS_TRUE) || test.isA(SqlKind.IS_NOT_FALSE))) {
      return keySides(test.operands.get(0), onRight);
    }
    if (condition instanceof RexCall call
        && (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))) {
      for (List<RexNode> sides : List.of(call.operands, call.operands.reverse())) {
        ImmutableBitSet first = RelOptUtil.InputFinder.bits(sides.get(0));
        ImmutableBitSet second = RelOptUtil.InputFinder.bits(sides.get(1));
        if (!first.isEmpty()
            && !first.intersects(onRight)
            && !second.isEmpty()
            && onRight.contains(second)) {
          return sides;
        }
      }
    }
    return List.of();
  }

  /** A column whose values are a guess is taken to refer to the smallest of the tables. */
  private static double[] distinctCounts(List<ColumnEstimate> columns) {
    double smallest = columns.stream().mapToDouble(ColumnEstimate::sourceRows).min().orElse(1);
    return columns.stream()
        .mapToDouble(
            c -> c.guessed() ? Math.max(1, Math.min(c.distinct(), smallest)) : c.distinct())
        .toArray();
  }

  private static boolean areOfOneTable(List<ColumnEstimate> columns) {
    return columns.stream().mapToDouble(ColumnEstimate::sourceRows).distinct().count() == 1;
  }
}
