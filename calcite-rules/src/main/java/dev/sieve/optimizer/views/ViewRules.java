package dev.sieve.optimizer.views;

import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.CheckedRule;
import dev.sieve.logical.context.PlanningContext;
import java.util.List;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRules;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.rules.materialize.MaterializedViewRule;
import org.apache.calcite.rel.rules.materialize.MaterializedViewRules;

/**
 * Calcite's rules for materialised views, less their wrong rewrites.
 *
 * <p>The faults: to unite a view with the rows that it lacks, they look for those by NOT of its
 * condition, and so miss the ones for which that is UNKNOWN. And where conditions contradict each
 * other, they give no rows of the view's type, even for a total.
 */
final class ViewRules {
  private ViewRules() {}

  /** Gives the planner these in place of its own. */
  static void substitute(RelNode plan, List<RelOptMaterialization> views) {
    PlanningContext context = PlanningContext.of(plan.getCluster());
    if (Nodes.any(plan, BoundedMatching::hasMisreadCondition)) {
      // It matches by shape, on filters that the planner has moved.
      context.withdrawRule(MaterializedViewRules.FILTER_SCAN);
    }
    boolean unites = views.stream().noneMatch(v -> Nodes.any(v.queryRel, ViewRules::mayBeUnknown));
    for (RelOptRule rule : RelOptRules.MATERIALIZATION_RULES) {
      if (rule instanceof MaterializedViewRule<?> stock && context.withdrawRule(stock)) {
        context.lendRule(mended(stock, unites));
      }
    }
  }

  static RelOptRule mended(MaterializedViewRule<?> stock, boolean unites) {
    return new CheckedRule(
        (RelRule<?>) stock.config.withGenerateUnionRewriting(unites).toRule(),
        rewritten -> rewritten instanceof Values ? null : rewritten);
  }

  private static boolean mayBeUnknown(RelNode rel) {
    return (rel instanceof Join || rel instanceof Filter)
        && Nodes.expressions(rel).stream().anyMatch(condition -> condition.getType().isNullable());
  }
}
