package dev.sieve.workaround;

import dev.sieve.plan.Phase;

/** The phases that step around faults of Calcite. */
public final class Mending {
  public static final Phase BEFORE_UNNESTING = new Phase("mend", (plan, config) -> plan);
  public static final Phase BEFORE_CALCITE =
      new Phase("prepare for Calcite", (plan, config) -> plan);

  private Mending() {}
}
