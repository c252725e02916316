package dev.sieve.unnest;

import dev.sieve.logical.Nodes;
import dev.sieve.plan.Plans;
import java.util.List;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Withdraws some of Calcite's rules from the planner of a plan that they would fail on. */
final class StockRules {
  private static final RelOptRule FLATTENING =
      CoreRules.FILTER_PROJECT_TRANSPOSE.config.withCopyFilter(false).toRule();

  private StockRules() {}

  /**
   * The rule that moves a filter beneath a projection can nest one AND in another, which fails an
   * assertion. A variant that flattens takes its place, and runs at once for the sake of Calcite's
   * top-down decorrelator, which brings its own copy of the rule.
   */
  static RelNode keepFiltersFlat(RelNode plan) {
    if (!Nodes.any(plan, StockRules::computesBoolean)) {
      return plan;
    }
    if (withdraw(plan, CoreRules.FILTER_PROJECT_TRANSPOSE)) {
      plan.getCluster().getPlanner().addRule(FLATTENING);
    }
    return Plans.apply(plan, List.of(FLATTENING));
  }

  /**
   * Once a correlation key is also the argument of a DISTINCT aggregate, removing the redundant
   * aggregate ties the planner's sets into a cycle, in which it merges projections for minutes.
   */
  static void boundAggregateMerging(RelNode plan) {
    if (Nodes.any(
        plan, rel -> rel instanceof Aggregate aggregate && aggregate.containsDistinctCall())) {
      withdraw(plan, CoreRules.AGGREGATE_REMOVE);
    }
  }

  /**
   * The semi-join rules drop an aggregate whose columns are not used, even one without GROUP BY,
   * which has a row when its input has none.
   */
  static void keepTotalsJoined(RelNode plan) {
    if (Nodes.any(plan, rel -> rel instanceof Join && Nodes.any(rel, StockRules::isTotal))) {
      withdraw(plan, CoreRules.PROJECT_TO_SEMI_JOIN);
      withdraw(plan, CoreRules.JOIN_TO_SEMI_JOIN);
    }
  }

  /**
   * A window's output may repeat a field name, which an aggregate that is merged onto it refuses.
   */
  static void keepWindowsProjected(RelNode plan) {
    if (Nodes.any(
        plan,
        rel ->
            rel instanceof Aggregate
                && Nodes.any(
                    rel, below -> below instanceof Project project && project.containsOver()))) {
      withdraw(plan, CoreRules.AGGREGATE_PROJECT_MERGE);
    }
  }

  /**
   * These two can get a field's nullability wrong where a sub-query's correlation keys are
   * constant.
   */
  static void keepTypes(RelNode plan) {
    for (RelRule<?> rule :
        List.of(CoreRules.AGGREGATE_ANY_PULL_UP_CONSTANTS, CoreRules.PROJECT_MERGE)) {
      if (withdraw(plan, rule)) {
        plan.getCluster().getPlanner().addRule(new TypeSafeRule(rule));
      }
    }
  }

  private static boolean isTotal(RelNode rel) {
    return rel instanceof Aggregate aggregate && aggregate.hasEmptyGroup();
  }

  private static boolean withdraw(RelNode plan, RelOptRule rule) {
    RelOptPlanner planner = plan.getCluster().getPlanner();
    return planner.getRules().contains(rule) && planner.removeRule(rule);
  }

  private static boolean computesBoolean(RelNode rel) {
    return rel instanceof Project project
        && project.getProjects().stream()
            .anyMatch(
                column -> column instanceof RexCall && SqlTypeUtil.isBoolean(column.getType()));
  }
}
