package dev.sieve.prepare;

import org.apache.calcite.rel.RelNode;

/**
 * Watches planning in a JVM that has assertions enabled. Checks are found as services, and the
 * library brings none.
 */
public interface PlanCheck {
  void afterPhase(String phase, RelNode before, RelNode after);

  /** Called before a plan on which Calcite's planner has failed takes the direct route instead. */
  void beforeFallBack(Throwable failure);
}
