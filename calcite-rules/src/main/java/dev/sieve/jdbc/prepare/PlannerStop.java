package dev.sieve.jdbc.prepare;

import dev.sieve.logical.context.PlanningContext;
import dev.sieve.runtime.pipeline.StopSignal;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptListener;

/**
 * Stops Calcite's planner between two rules. The planner's own cancel flag would not do: it is
 * fixed when the planner is made, knows no timeout, and ends the search with whatever plan there
 * is.
 */
final class PlannerStop implements RelOptListener {
  private final PlanningContext context;

  private PlannerStop(PlanningContext context) {
    this.context = context;
  }

  /** Has Sieve's phases and the cluster's planner obey a signal, in place of any earlier one. */
  static void watch(RelOptCluster cluster, StopSignal stop) {
    PlanningContext context = PlanningContext.of(cluster);
    context.stopOn(stop);
    context.listenOnce(new PlannerStop(context));
  }

  @Override
  public void ruleAttempted(RuleAttemptedEvent event) {
    if (event.isBefore()) {
      context.checkStop();
    }
  }

  @Override
  public void relEquivalenceFound(RelEquivalenceEvent event) {}

  @Override
  public void ruleProductionSucceeded(RuleProductionEvent event) {}

  @Override
  public void relDiscarded(RelDiscardedEvent event) {}

  @Override
  public void relChosen(RelChosenEvent event) {}
}
