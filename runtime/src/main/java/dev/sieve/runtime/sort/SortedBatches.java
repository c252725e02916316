package dev.sieve.runtime.sort;

import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gives stored rows in a sorted order. A column's values move only when it is read. */
final class SortedBatches implements BatchStream {
  private final Column[] columns;
  private final int[] rows;
  private final int end;
  private final int step;
  private final Execution execution;
  private int position;

  /**
   * Gives the rows at the positions from {@code from} up to {@code end}, {@code step} at a time.
   */
  SortedBatches(Column[] columns, int[] rows, int from, int end, int step, Execution execution) {
    this.columns = columns;
    this.rows = rows;
    this.position = from;
    this.end = end;
    this.step = step;
    this.execution = execution;
  }

  @Override
  public @Nullable Batch next() {
    int count = Math.min(step, end - position);
    if (count <= 0) {
      return null;
    }
    execution.checkStop();
    Column[] gathered = new Column[columns.length];
    new Gather(Arrays.copyOfRange(rows, position, position + count), count, false)
        .apply(columns, columns.length, gathered, 0);
    position += count;
    return new Batch(gathered, count);
  }
}
