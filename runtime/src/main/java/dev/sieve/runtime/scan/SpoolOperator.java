package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.RowBuffer;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Runs its input once in an execution, and keeps the rows for every operator with the same key.
 *
 * @param key compared by identity
 */
public record SpoolOperator(Object key, Operator input, SpilledColumns columns, int nodeId)
    implements Operator {

  /** Empty until the first reader has run the input to its end. */
  private static final class Kept {
    @Nullable RowBuffer rows;
  }

  @Override
  public Flow open(Context context) {
    Kept kept = context.execution().memoize(key, Kept.class, Kept::new);
    if (kept.rows == null) {
      kept.rows = fill(context);
    }
    return new Flow(context, Source.atHand(kept.rows.replay(), () -> {}));
  }

  private RowBuffer fill(Context context) {
    Execution execution = context.execution();
    RowBuffer rows = new RowBuffer(columns, execution, execution.stats(nodeId));
    execution.track(rows);
    try (Flow flow = input.open(context.unlimited())) {
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        rows.add(batch);
      }
    }
    return rows;
  }

  @Override
  public boolean isKept(Execution execution) {
    return execution.memoize(key, Kept.class, Kept::new).rows != null;
  }
}
