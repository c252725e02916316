package dev.sieve.runtime.recursion;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.RowBuffer;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one round has added. A long recursion often has one small batch in each round,
 * which is boxed, because a store takes longer to set up than such a round to run.
 */
final class RoundRows implements Resource {
  private static final int FEW_ROWS = 16;

  private final SpilledColumns columns;
  private final Execution execution;
  private final NodeStats stats;
  private @Nullable Batch first;
  private @Nullable RowBuffer rest;

  RoundRows(SpilledColumns columns, Execution execution, NodeStats stats) {
    this.columns = columns;
    this.execution = execution;
    this.stats = stats;
  }

  boolean isEmpty() {
    return first == null && rest == null;
  }

  void add(Batch batch) {
    if (isEmpty() && batch.size() <= FEW_ROWS) {
      first = boxed(batch);
      return;
    }
    if (rest == null) {
      rest = new RowBuffer(columns, execution, stats);
    }
    rest.add(batch);
  }

  BatchStream replay() {
    BatchStream later = rest == null ? () -> null : rest.replay();
    return first == null ? later : BatchStream.of(first).andThen(later);
  }

  /** Forgets the rows. Others may be added afterwards. */
  @Override
  public void close() {
    RowBuffer last = rest;
    first = null;
    rest = null;
    if (last != null) {
      last.close();
    }
  }

  private Batch boxed(Batch batch) {
    Column[] copies = new Column[columns.used().size()];
    for (int c = 0; c < copies.length; c++) {
      @Nullable Object[] values = new Object[batch.size()];
      batch.column(c).readObjects(batch.rows(), batch.size(), values, 0);
      copies[c] = new ValueColumn(values);
    }
    return new Batch(copies, batch.size());
  }
}
