package dev.sieve.optimizer.lists;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.list.ListBuilder;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.Comparison;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.RangeSets;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/**
 * Takes the lists out of a search argument: its single points are an IN list, the single points
 * that it lacks are a NOT IN list, and the ranges that remain stay a search argument.
 */
final class SargLists {
  /** A single point is as quick to compare with. */
  private static final int MIN_POINTS = 2;

  private final RelOptCluster cluster;
  private final RexBuilder rex;
  private final @Nullable Strategy forced;

  SargLists(RelOptCluster cluster, @Nullable Strategy forced) {
    this.cluster = cluster;
    this.rex = cluster.getRexBuilder();
    this.forced = forced;
  }

  /** Whether a call of SEARCH has a list in it. */
  static boolean hasList(RexCall search) {
    Sarg<?> sarg = sarg(search);
    return sarg != null && hasList(sarg.rangeSet);
  }

  private static <C extends Comparable<C>> boolean hasList(RangeSet<C> ranges) {
    return !points(ranges).isEmpty() || !points(ranges.complement()).isEmpty();
  }

  private static @Nullable Sarg<?> sarg(RexCall search) {
    return search.getOperands().get(1) instanceof RexLiteral literal
        ? literal.getValueAs(Sarg.class)
        : null;
  }

  private static <C extends Comparable<C>> List<Range<C>> points(RangeSet<C> ranges) {
    List<Range<C>> points = ranges.asRanges().stream().filter(RangeSets::isPoint).toList();
    return points.size() < MIN_POINTS ? List.of() : points;
  }

  /** Returns null if the call has no list that a set can take. */
  @Nullable RexNode split(RexCall search) {
    Sarg<?> sarg = sarg(search);
    if (sarg == null || !hasList(sarg.rangeSet)) {
      return null;
    }
    RexNode key = search.getOperands().get(0);
    RelDataType type = search.getOperands().get(1).getType();
    if (Comparison.of(rex.getTypeFactory(), key.getType(), type, Comparison.Origin.PLAN) == null) {
      PlanningContext.of(cluster)
          .decline("IN list on " + key, ListRules.noSetFor(key.getType(), type));
      return null;
    }
    RexNode test = split(key, sarg.rangeSet, type);
    return switch (sarg.nullAs) {
      case TRUE -> rex.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, test);
      case FALSE -> rex.makeCall(SqlStdOperatorTable.IS_TRUE, test);
      case UNKNOWN -> test;
    };
  }

  private <C extends Comparable<C>> RexNode split(
      RexNode key, RangeSet<C> ranges, RelDataType type) {
    List<Range<C>> points = points(ranges);
    RangeSet<C> rest = TreeRangeSet.create(ranges);
    rest.removeAll(points);
    List<Range<C>> holes = points(rest.complement());
    rest.addAll(holes);

    List<RexNode> inRanges = new ArrayList<>();
    if (!rest.encloses(Range.all())) {
      inRanges.add(rest.isEmpty() ? rex.makeLiteral(false) : search(key, rest, type));
    }
    if (!holes.isEmpty()) {
      inRanges.add(list(key, holes, type, true));
    }
    RexNode inRest = RexUtil.composeConjunction(rex, inRanges);
    return points.isEmpty()
        ? inRest
        : RexUtil.composeDisjunction(rex, List.of(list(key, points, type, false), inRest));
  }

  private <C extends Comparable<C>> RexNode search(
      RexNode key, RangeSet<C> ranges, RelDataType type) {
    RexNode sarg = rex.makeSearchArgumentLiteral(Sarg.of(RexUnknownAs.UNKNOWN, ranges), type);
    return rex.makeCall(SqlStdOperatorTable.SEARCH, key, sarg);
  }

  private <C extends Comparable<C>> RexNode list(
      RexNode key, List<Range<C>> points, RelDataType type, boolean negated) {
    ListBuilder list =
        new ListBuilder(rex, List.of(CastEffect.bareValue(key)), Comparison.Origin.PLAN);
    points.forEach(point -> list.addPoint(point.lowerEndpoint(), type));
    return Iterables.getOnlyElement(list.build()).toCall(rex, negated, forced);
  }
}
