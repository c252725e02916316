package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import java.util.List;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Keeps the conditions of filters flat.
 *
 * <p>The fault: the rule that moves a filter beneath a projection can nest one OR in another, which
 * fails an assertion. A variant that flattens takes its place.
 */
final class NestedConjunctions {
  private static final RelOptRule FLATTENING =
      CoreRules.FILTER_PROJECT_TRANSPOSE.config.withCopyFilter(false).toRule();

  private NestedConjunctions() {}

  static RelNode avoid(RelNode plan, PlanningContext context) {
    if (!Nodes.any(plan, NestedConjunctions::computesBoolean)) {
      return plan;
    }
    if (context.withdrawRule(CoreRules.FILTER_PROJECT_TRANSPOSE)) {
      context.lendRule(FLATTENING);
    }
    // The top-down decorrelator brings its own copy of the rule, so it must find nothing to move.
    boolean topDown =
        plan.getCluster()
            .getPlanner()
            .getContext()
            .maybeUnwrap(CalciteConnectionConfig.class)
            .map(CalciteConnectionConfig::topDownGeneralDecorrelationEnabled)
            .orElse(false);
    return topDown ? Plans.apply(plan, List.of(FLATTENING)) : plan;
  }

  private static boolean computesBoolean(RelNode rel) {
    return rel instanceof Project project
        && project.getProjects().stream()
            .anyMatch(
                column -> column instanceof RexCall && SqlTypeUtil.isBoolean(column.getType()));
  }
}
