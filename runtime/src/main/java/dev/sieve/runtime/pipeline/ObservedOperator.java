package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.vector.Batch;
import java.util.List;

/**
 * Counts an operator's rows and time when asked to, for its plan node and for the node that
 * consumes it.
 */
public record ObservedOperator(Operator operator, int nodeId, int consumerId) implements Operator {
  @Override
  public Flow open(Context context) {
    return open(context, List.of());
  }

  @Override
  public Flow open(Context context, List<ValueTest> tests) {
    NodeStats stats = context.execution().stats(nodeId);
    if (!stats.enabled()) {
      return operator.open(context, tests);
    }
    NodeStats consumer =
        consumerId == nodeId ? NodeStats.OFF : context.execution().stats(consumerId);
    long opening = System.nanoTime();
    Flow flow = operator.open(context);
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
  }

  @Override
  public boolean isKept(Execution execution) {
    return operator.isKept(execution);
  }
}
