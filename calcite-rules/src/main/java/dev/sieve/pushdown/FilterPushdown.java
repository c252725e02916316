package dev.sieve.pushdown;

import dev.sieve.plan.Phase;

/** Moves filters toward the scans. */
public final class FilterPushdown {
  public static final Phase PHASE = new Phase("push filters", (plan, config) -> plan);

  private FilterPushdown() {}
}
