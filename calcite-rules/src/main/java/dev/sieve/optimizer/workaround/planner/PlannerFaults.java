package dev.sieve.optimizer.workaround.planner;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.PlanningContext;
import org.apache.calcite.rel.RelNode;

/** Applies this package's work-arounds to a plan that is about to meet Calcite's planner. */
public final class PlannerFaults {
  private PlannerFaults() {}

  public static RelNode avoid(RelNode plan, SieveConfig config) {
    PlanningContext context = PlanningContext.of(plan.getCluster());
    if (context.goal() == null) {
      context.listenOnce(new RuleReturn(context));
    }
    for (FaultyRule rule : FaultyRule.values()) {
      rule.avoid(plan, context);
    }
    TypeSafeRule.substitute(context);
    RelNode mended = new NullTests(Nodes.rex(plan)).applyToTree(plan);
    mended = WindowDigests.distinguish(ConstantGrouping.fold(mended));
    return NestedConjunctions.avoid(
        config.joins() ? new WindowInputs(config).hideOrder(mended) : mended, context);
  }
}
