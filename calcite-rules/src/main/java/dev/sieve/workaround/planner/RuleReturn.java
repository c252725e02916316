package dev.sieve.workaround.planner;

import dev.sieve.plan.PlanningContext;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptListener;

/**
 * Gives a host's Volcano planner its rules back once it has chosen a plan. A host that runs Sieve's
 * rules by itself has no program around its planner that could do so.
 */
final class RuleReturn implements RelOptListener {
  private final PlanningContext context;

  RuleReturn(RelOptCluster cluster) {
    context = PlanningContext.of(cluster);
    cluster.getPlanner().addListener(this);
  }

  /** A planner ends with an event that has no node. */
  @Override
  public void relChosen(RelChosenEvent event) {
    if (event.getRel() == null && context.goal() == null) {
      context.restoreRules();
    }
  }

  @Override
  public void relEquivalenceFound(RelEquivalenceEvent event) {}

  @Override
  public void ruleAttempted(RuleAttemptedEvent event) {}

  @Override
  public void ruleProductionSucceeded(RuleProductionEvent event) {}

  @Override
  public void relDiscarded(RelDiscardedEvent event) {}
}
