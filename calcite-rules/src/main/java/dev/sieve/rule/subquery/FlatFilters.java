package dev.sieve.rule.subquery;

import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Calcite's rule that moves a filter beneath a projection can nest one AND in another, which fails
 * an assertion. Sub-queries often become the Boolean columns that bring this about.
 */
final class FlatFilters {
  private static final RelOptRule FLATTENING =
      CoreRules.FILTER_PROJECT_TRANSPOSE.config.withCopyFilter(false).toRule();

  private FlatFilters() {}

  /** If the plan needs it, gives its planner a variant of the rule that flattens the condition. */
  static void ensure(RelNode plan) {
    RelOptPlanner planner = plan.getCluster().getPlanner();
    if (Nodes.any(plan, FlatFilters::computesBoolean)
        && planner.getRules().contains(CoreRules.FILTER_PROJECT_TRANSPOSE)
        && planner.removeRule(CoreRules.FILTER_PROJECT_TRANSPOSE)) {
      planner.addRule(FLATTENING);
    }
  }

  private static boolean computesBoolean(RelNode rel) {
    return rel instanceof Project project
        && project.getProjects().stream()
            .anyMatch(
                column -> column instanceof RexCall && SqlTypeUtil.isBoolean(column.getType()));
  }
}
