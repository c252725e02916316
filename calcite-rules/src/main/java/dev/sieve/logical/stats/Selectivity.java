package dev.sieve.logical.stats;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sieve.logical.list.ListOperator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.apache.calcite.util.Util;

/** Estimates the share of rows for which a condition is TRUE, taking columns as independent. */
public record Selectivity(IntFunction<ColumnEstimate> columns) {
  /** No condition is trusted to reject everything. */
  private static final double LEAST = 1e-9;

  /** For an equality with a constant, where the column's values are a guess. */
  private static final double EQUALITY = 0.05;

  /** For a LIKE, and for a list on a column whose values are a guess. */
  private static final double PATTERN = 0.1;

  /** For any other condition. */
  private static final double OTHER = 1.0 / 3;

  /** The share of rows that pass all of the conditions. */
  public double of(List<RexNode> conditions) {
    Map<Integer, RangeSet<Double>> bounds = new HashMap<>();
    double share = 1;
    for (RexNode condition : conditions) {
      ValueRanges ranges = ValueRanges.of(condition);
      if (ranges != null && columns.apply(ranges.column()).range() != null) {
        bounds
            .computeIfAbsent(ranges.column(), key -> TreeRangeSet.create(ranges.values()))
            .removeAll(ranges.values().complement());
      } else {
        share *= of(condition);
      }
    }
    for (Map.Entry<Integer, RangeSet<Double>> bound : bounds.entrySet()) {
      share *= ValueRanges.share(bound.getValue(), columns.apply(bound.getKey()));
    }
    return Math.max(LEAST, Math.min(1, share));
  }

  /** What is expected of an expression's values. */
  public ColumnEstimate value(RexNode expression) {
    if (expression instanceof RexInputRef ref) {
      return columns.apply(ref.getIndex());
    }
    if (expression instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
      return value(cast.operands.get(0));
    }
    ColumnEstimate widest = new ColumnEstimate(1, 0, null, 1, false);
    for (int input : RelOptUtil.InputFinder.bits(expression)) {
      ColumnEstimate column = columns.apply(input);
      widest = column.distinct() > widest.distinct() ? column : widest;
    }
    boolean keepsValues =
        expression.isA(SqlKind.PLUS)
            || expression.isA(SqlKind.MINUS)
            || expression.isA(SqlKind.TIMES);
    return new ColumnEstimate(
        SqlTypeUtil.isBoolean(expression.getType()) ? 2 : widest.distinct(),
        widest.nullShare(),
        null,
        widest.sourceRows(),
        widest.guessed() || (!keepsValues && widest.distinct() > 1));
  }

  private double of(RexNode condition) {
    if (!(condition instanceof RexCall call)) {
      return condition.isAlwaysTrue() ? 1 : condition.isAlwaysFalse() ? 0 : 0.5;
    }
    List<RexNode> operands = call.operands;
    if (call.getOperator() instanceof ListOperator in) {
      double share = points(operands.get(0), 1) * in.list().items().size();
      for (RexNode field : Util.skip(operands)) {
        share *= points(field, 1);
      }
      share = Math.min(value(operands.get(0)).guessed() ? PATTERN : 1, share);
      return in.list().negated() ? 1 - share : share;
    }
    return switch (call.getKind()) {
      case AND, IS_TRUE, IS_NOT_FALSE -> of(operands);
      case OR ->
          1 - operands.stream().mapToDouble(o -> 1 - of(List.of(o))).reduce(1, (a, b) -> a * b);
      case NOT, IS_FALSE, IS_NOT_TRUE -> 1 - of(operands);
      case IS_NULL -> nulls(operands.get(0));
      case IS_NOT_NULL -> 1 - nulls(operands.get(0));
      case EQUALS, IS_NOT_DISTINCT_FROM -> equality(operands.get(0), operands.get(1));
      case NOT_EQUALS, IS_DISTINCT_FROM ->
          Math.max(0.5, 1 - equality(operands.get(0), operands.get(1)));
      case SEARCH ->
          search(
              operands.get(0),
              requireNonNull(((RexLiteral) operands.get(1)).getValueAs(Sarg.class)));
      case LIKE -> PATTERN;
      default -> OTHER;
    };
  }

  private double search(RexNode key, Sarg<?> sarg) {
    if (sarg.isPoints()) {
      return points(key, sarg.pointCount);
    }
    return sarg.isComplementedPoints()
        ? Math.max(0.5, 1 - points(key, sarg.pointCount))
        : OTHER / 2;
  }

  private double equality(RexNode a, RexNode b) {
    if (RelOptUtil.InputFinder.bits(a).isEmpty()) {
      return points(b, 1);
    }
    return RelOptUtil.InputFinder.bits(b).isEmpty()
        ? points(a, 1)
        : 1 / Math.max(value(a).distinct(), value(b).distinct());
  }

  private double points(RexNode key, int count) {
    ColumnEstimate column = value(key);
    double share = Math.min(1, count / column.distinct()) * (1 - column.nullShare());
    return column.guessed() ? Math.max(share, count == 1 ? EQUALITY : PATTERN) : share;
  }

  private double nulls(RexNode operand) {
    ColumnEstimate column = value(operand);
    return column.guessed() ? EQUALITY : column.nullShare();
  }
}
