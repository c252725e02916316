package dev.sieve.joinorder;

import dev.sieve.plan.Phase;

/** Orders joins. */
public final class JoinOrdering {
  public static final Phase PHASE = new Phase("order joins", (plan, config) -> plan);

  private JoinOrdering() {}
}
