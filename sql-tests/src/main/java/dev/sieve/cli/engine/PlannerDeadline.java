package dev.sieve.cli.engine;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.apache.calcite.plan.RelOptListener;

/** Ends a search of Calcite's planner, which nothing else can stop, once its time is up. */
final class PlannerDeadline implements RelOptListener {
  private final long end;

  PlannerDeadline(Duration limit) {
    this.end = System.nanoTime() + limit.toNanos();
  }

  boolean hasPassed() {
    return System.nanoTime() - end > 0;
  }

  @Override
  public void ruleAttempted(RuleAttemptedEvent event) {
    if (hasPassed()) {
      throw new CancellationException("The time for planning is up");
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
