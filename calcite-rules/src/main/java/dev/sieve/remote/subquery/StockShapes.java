package dev.sieve.remote.subquery;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Plans;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.jspecify.annotations.Nullable;

/**
 * Tells the sub-queries that Calcite 1.42 expands and decorrelates rightly: uncorrelated ones, and
 * those whose WHERE clause compares columns of the query just outside. A random search found faults
 * in each kind of shape that is refused here.
 */
public final class StockShapes {
  private static final List<RelOptRule> EXPANSION =
      List.of(
          CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
          CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
          CoreRules.JOIN_SUB_QUERY_TO_CORRELATE);

  private StockShapes() {}

  /** Whether Calcite's standard program is known to remove the tree's sub-queries rightly. */
  public static boolean areRightIn(RelNode tree) {
    boolean topDown =
        tree.getCluster()
            .getPlanner()
            .getContext()
            .maybeUnwrap(CalciteConnectionConfig.class)
            .map(CalciteConnectionConfig::topDownGeneralDecorrelationEnabled)
            .orElse(false);
    return !topDown && correlated(tree) != null;
  }

  /** Returns the tree as Calcite expands it, or null if that is wrong or leaves it correlated. */
  public static @Nullable RelNode expand(RelNode tree) {
    RelNode correlated = correlated(tree);
    if (correlated == null) {
      return null;
    }
    RelNode expanded =
        RelDecorrelator.decorrelateQuery(
            correlated, RelFactories.LOGICAL_BUILDER.create(tree.getCluster(), null));
    return Nodes.any(expanded, Correlate.class::isInstance)
        ? null
        : Nodes.project(expanded, Nodes.fields(expanded), tree.getRowType());
  }

  /** The tree as Calcite's decorrelator gets it, or null if Calcite would get it wrong. */
  private static @Nullable RelNode correlated(RelNode tree) {
    if (!Variables.freeIn(tree).isEmpty() || Nodes.any(tree, rel -> !isRight(rel))) {
      return null;
    }
    RelNode correlated = Plans.apply(tree, EXPANSION);
    return Nodes.any(correlated, Correlate.class::isInstance)
            && Nodes.any(correlated, StockShapes::misleadsDecorrelator)
        ? null
        : correlated;
  }

  /** The decorrelator rewrites all of a tree that has a correlation anywhere. */
  private static boolean misleadsDecorrelator(RelNode rel) {
    if (rel instanceof Aggregate aggregate) {
      return !Aggregate.isSimple(aggregate) || becomesTotal(aggregate);
    }
    return rel instanceof Correlate correlate
        && Nodes.any(correlate.getRight(), r -> r instanceof Aggregate a && a.hasEmptyGroup())
        && Nodes.any(correlate, r -> (r != correlate && keepsUnmatched(r)) || subtractsTimes(r));
  }

  /** It drops constant keys, so that an uncorrelated EXISTS finds a row in an empty table. */
  private static boolean becomesTotal(Aggregate aggregate) {
    return aggregate.getGroupCount() > 0
        && aggregate.getInput() instanceof Project keys
        && aggregate.getGroupSet().asList().stream()
            .allMatch(key -> keys.getProjects().get(key) instanceof RexLiteral)
        && Variables.freeIn(aggregate).isEmpty();
  }

  /** Around a correlated total it derives each call's type again, which fails for this one. */
  private static boolean subtractsTimes(RelNode rel) {
    return Nodes.expressions(rel).stream()
        .anyMatch(node -> RexUtil.findOperatorCall(SqlStdOperatorTable.MINUS_DATE, node) != null);
  }

  /**
   * It takes a column for never NULL if any join tests it, also one that keeps unmatched rows, and
   * then finds no total for an outer NULL.
   */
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
          || keepsUnmatched(rel)
          || Nodes.any(subQuery.rel, StockShapes::selectsSubQuery)
          || subQuery.operands.stream().anyMatch(Scalars::hasSubQuery)
          || !(Variables.freeIn(subQuery.rel).isEmpty() || isPlain(subQuery, rel, outer))) {
        return false;
      }
    }
    return true;
  }

  /** Asked whether an outer column may be NULL, it takes an aggregate's result for a key. */
  private static boolean computesAggregates(RelNode rel) {
    return rel instanceof Aggregate aggregate && !aggregate.getAggCallList().isEmpty();
  }

  private static boolean selectsSubQuery(RelNode rel) {
    return rel instanceof Project project && !Scalars.subQueries(project.getProjects()).isEmpty();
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
        && !Plans.anyNode(node, StockShapes::computesAggregates)
        && Variables.freeIn(subQuery.rel).stream().allMatch(outer::isUsedBy)
        && !comparesConstant(subQuery)
        && isPlain(subQuery.rel, outer, subQuery.isA(SqlKind.SCALAR_QUERY));
  }

  private static boolean comparesConstant(RexSubQuery subQuery) {
    Predicate<RexNode> constant = value -> Scalars.inputs(value).isEmpty();
    return !subQuery.operands.isEmpty()
        && (subQuery.operands.stream().anyMatch(constant)
            || Plans.anyNode(
                subQuery.rel,
                rel -> rel instanceof Project p && p.getProjects().stream().anyMatch(constant)));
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
