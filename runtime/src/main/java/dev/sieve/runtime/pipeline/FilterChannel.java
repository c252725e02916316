package dev.sieve.runtime.pipeline;

/**
 * Connects the operator that publishes a {@link DynamicFilter} with those that apply it. It is part
 * of a prepared plan, and does not change once that is compiled.
 */
public final class FilterChannel {
  private boolean routed;
  private boolean sparesWork;

  /** Whether any operator applies the filter. If none does, it need not be built. */
  public boolean isRouted() {
    return routed;
  }

  /**
   * Whether it is applied beneath another join or a grouping, or by a source that can skip rows.
   */
  public boolean sparesWork() {
    return sparesWork;
  }

  /** Notes, as the plan is compiled, that an operator applies the filter. */
  public void route(boolean beneathWork) {
    routed = true;
    sparesWork |= beneathWork;
  }
}
