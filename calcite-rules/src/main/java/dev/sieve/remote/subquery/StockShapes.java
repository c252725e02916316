package dev.sieve.remote.subquery;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/**
 * Tells the sub-queries that Calcite 1.42 expands and decorrelates rightly: uncorrelated ones, and
 * those whose WHERE clause compares columns of the query just outside. A random search found faults
 * in each kind of shape that is refused here.
 */
public final class StockShapes {
  private StockShapes() {}

  public static boolean areRight(RelNode tree) {
    return Variables.freeIn(tree).isEmpty() && !Nodes.any(tree, rel -> !isRight(rel));
  }

  /**
   * Whether an expanded tree has a total that Calcite's decorrelator may not find for an outer
   * NULL. That takes a column for never NULL if any join tests it, also one that keeps unmatched
   * rows.
   */
  public static boolean losesNullKey(RelNode expanded) {
    return Nodes.any(
        expanded,
        rel ->
            rel instanceof Correlate correlate
                && Nodes.any(
                    correlate.getRight(), r -> r instanceof Aggregate a && a.hasEmptyGroup())
                && rel.getInputs().stream()
                    .anyMatch(input -> Nodes.any(input, StockShapes::keepsUnmatched)));
  }

  private static boolean keepsUnmatched(RelNode rel) {
    return rel instanceof Join join
        ? join.getJoinType() != JoinRelType.INNER
        : rel instanceof Correlate correlate && correlate.getJoinType() != JoinRelType.INNER;
  }

  private static boolean isRight(RelNode rel) {
    OuterRow outer = new OuterRow(Nodes.rex(rel), rel.getVariablesSet());
    if (rel instanceof Correlate
        || Nodes.expressions(rel).stream().anyMatch(StockShapes::comparesWithNull)) {
      return false;
    }
    for (RexSubQuery subQuery : Scalars.subQueries(Nodes.expressions(rel))) {
      boolean rowWithNulls = subQuery.operands.size() > 1 && subQuery.getType().isNullable();
      // Its expansion takes a column of the query for its own, if that is named c or d.
      boolean someUnequal =
          subQuery.getOperator() instanceof SqlQuantifyOperator quantified
              && quantified.comparisonKind == SqlKind.NOT_EQUALS;
      if (rowWithNulls
          || someUnequal
          || subQuery.operands.stream().anyMatch(Scalars::hasSubQuery)
          || !(Variables.freeIn(subQuery.rel).isEmpty() || isPlain(subQuery, rel, outer))) {
        return false;
      }
    }
    return true;
  }

  private static boolean comparesWithNull(RexNode node) {
    return node instanceof RexCall call
        && call.operands.stream()
            .anyMatch(
                operand ->
                    (call.isA(SqlKind.COMPARISON) && RexUtil.isNull(operand))
                        || comparesWithNull(operand));
  }

  private static boolean isPlain(RexSubQuery subQuery, RelNode node, OuterRow outer) {
    return !(node instanceof Join)
        && !Nodes.any(node, rel -> rel instanceof Aggregate a && !Aggregate.isSimple(a))
        && Variables.freeIn(subQuery.rel).stream().allMatch(outer::isUsedBy)
        && subQuery.operands.stream().noneMatch(operand -> Scalars.inputs(operand).isEmpty())
        && isPlain(subQuery.rel, outer, subQuery.isA(SqlKind.SCALAR_QUERY));
  }

  private static boolean isPlain(RelNode rel, OuterRow outer, boolean mayBeTotal) {
    if (!outer.isUsedBy(rel)) {
      return true;
    } else if (rel instanceof Filter filter) {
      return RelOptUtil.conjunctions(filter.getCondition()).stream()
              .allMatch(c -> !outer.isUsedBy(c) || isPlainComparison(c, outer))
          && isPlain(filter.getInput(), outer, false);
    } else if (rel instanceof Project project) {
      return !project.containsOver()
          && !outer.isUsedBy(project.getProjects())
          && isPlain(project.getInput(), outer, mayBeTotal);
    }
    return rel instanceof Aggregate aggregate
        && Aggregate.isSimple(aggregate)
        && (mayBeTotal || !aggregate.hasEmptyGroup())
        && isPlain(aggregate.getInput(), outer, false);
  }

  private static boolean isPlainComparison(RexNode condition, OuterRow outer) {
    OuterComparison comparison = OuterComparison.of(condition, outer);
    return comparison != null
        && !Scalars.hasSubQuery(condition)
        && !condition.isA(Set.of(SqlKind.IS_DISTINCT_FROM, SqlKind.IS_NOT_DISTINCT_FROM))
        && RexUtil.isReferenceOrAccess(comparison.outer(), true);
  }
}
