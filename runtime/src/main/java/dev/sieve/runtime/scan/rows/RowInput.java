package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import org.apache.calcite.linq4j.Enumerable;

/**
 * Reads one of Calcite's operators as batches.
 *
 * @param rows where a run finds the {@code Enumerable}
 * @param streaming whether the rows come from a stream, which may block at any row
 */
public record RowInput(Context.Slot<?> rows, RowLayout layout, boolean streaming)
    implements Operator {
  /**
   * Under a LIMIT, this many rows are read one at a time, as Calcite would read them, in case the
   * source blocks. One that has come so far is worth batching.
   */
  private static final long ROWS_BEFORE_BATCHING = 1 << 16;

  @Override
  public Flow open(Context context) {
    long singly = streaming ? Long.MAX_VALUE : context.limited() ? ROWS_BEFORE_BATCHING : 0;
    context.execution().checkStop();
    Enumerable<?> input = (Enumerable<?>) context.get(rows);
    ListBatcher list = singly == 0 ? ListBatcher.of(input, layout, context) : null;
    if (list != null) {
      return Flow.of(context, list, () -> {});
    }
    RowBatcher batcher = new RowBatcher(input.enumerator(), layout, context, singly);
    return Flow.of(context, batcher, batcher);
  }
}
