package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.context.PlanningContext;
import org.apache.calcite.plan.MulticastRelOptListener;

/**
 * Gives a host's Volcano planner its rules back once it has chosen a plan. A host that runs Sieve's
 * rules by itself has no program around its planner that could do so.
 */
final class RuleReturn extends MulticastRelOptListener {
  private final PlanningContext context;

  RuleReturn(PlanningContext context) {
    this.context = context;
  }

  /** A planner ends with an event that has no node. */
  @Override
  public void relChosen(RelChosenEvent event) {
    if (event.getRel() == null && context.goal() == null) {
      context.restoreRules();
    }
  }
}
