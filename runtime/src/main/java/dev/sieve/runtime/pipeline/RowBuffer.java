package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows in their order: in memory as far as they fit, and the rest on disk. They may be read any
 * number of times.
 */
public final class RowBuffer implements Resource {
  private final SpilledColumns columns;
  private final Execution execution;
  private final NodeStats stats;
  private final RowStore first;
  private @Nullable SpillRun rest;

  public RowBuffer(SpilledColumns columns, Execution execution, NodeStats stats) {
    this.columns = columns;
    this.execution = execution;
    this.stats = stats;
    this.first =
        new RowStore(
            columns.used(), execution.memory().reserve(), execution.settings().batchSize());
  }

  public void add(Batch batch) {
    if (rest == null) {
      if (first.tryAdd(batch)) {
        return;
      }
      rest = execution.spill(1, columns, stats).get(0);
    }
    rest.add(batch);
  }

  /** The rows so far. Each batch stays readable. */
  public BatchStream replay() {
    return rest == null ? first.replay() : first.replay().andThen(rest.read());
  }

  @Override
  public void close() {
    first.close();
    if (rest != null) {
      rest.close();
    }
  }
}
