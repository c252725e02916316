package dev.sieve.runtime.pipeline;

import java.util.List;

/** A node of a prepared plan. It is immutable, because all executions share it. */
@FunctionalInterface
public interface Operator {
  /** Starts one run. If this throws, it has closed whatever it opened. */
  Flow open(Context context);

  /**
   * The same, for a consumer that drops the rows that fail some tests. They may be dropped earlier.
   */
  default Flow open(Context context, List<ValueTest> tests) {
    return open(context);
  }

  /**
   * This operator, counting its rows and time when asked to, for its plan node and for the node
   * that consumes it.
   */
  default Operator observedAs(int nodeId, int consumerId) {
    return new ObservedOperator(this, nodeId, consumerId);
  }

  /** Whether every further run in this execution gives the same rows, which are at hand. */
  default boolean isKept(Execution execution) {
    return false;
  }
}
