package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.vector.Batch;

/** A node of a prepared plan. It is immutable, because all executions share it. */
@FunctionalInterface
public interface Operator {
  /** Starts one run. If this throws, it has closed whatever it opened. */
  Flow open(Context context);

  /**
   * This operator, counting its rows and time when asked to, for its plan node and for the node
   * that consumes it.
   */
  default Operator observedAs(int nodeId, int consumerId) {
    return context -> {
      NodeStats stats = context.execution().stats(nodeId);
      if (!stats.enabled()) {
        return open(context);
      }
      NodeStats consumer =
          consumerId == nodeId ? NodeStats.OFF : context.execution().stats(consumerId);
      long opening = System.nanoTime();
      Flow flow = open(context);
      stats.add(NodeStats.Counter.NANOS, System.nanoTime() - opening);
      return flow.then(
          input ->
              () -> {
                long start = System.nanoTime();
                Batch batch = input.next();
                stats.add(NodeStats.Counter.NANOS, System.nanoTime() - start);
                int rows = batch == null ? 0 : batch.size();
                stats.add(NodeStats.Counter.ROWS_OUT, rows);
                consumer.add(NodeStats.Counter.ROWS_IN, rows);
                return batch;
              });
    };
  }
}
