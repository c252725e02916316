package dev.sieve.remote;

import dev.sieve.plan.Phase;

/** The phases that send work to remote databases. */
public final class RemoteRules {
  public static final Phase CLAIM = new Phase("claim remote parts", (plan, config) -> plan);
  public static final Phase CLAIM_REST = new Phase("claim remote tables", (plan, config) -> plan);
  public static final Phase SCAN = new Phase("scan remote parts", (plan, config) -> plan);

  private RemoteRules() {}
}
