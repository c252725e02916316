package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import org.jspecify.annotations.Nullable;

/** The build rows that no probe row matched, with NULLs for the probe's columns. */
final class UnmatchedRows implements BatchStream {
  private final RowStore build;
  private final byte[] matched;
  private final PairLayout layout;
  private final Context context;
  private int row;

  UnmatchedRows(RowStore build, byte[] matched, PairLayout layout, Context context) {
    this.build = build;
    this.matched = matched;
    this.layout = layout;
    this.context = context;
  }

  @Override
  public @Nullable Batch next() {
    context.execution().checkStop();
    int[] rows = new int[Math.min(matched.length - row, context.settings().batchSize())];
    int count = 0;
    for (; row < matched.length && count < rows.length; row++) {
      rows[count] = row;
      count += 1 - matched[row];
    }
    if (count == 0) {
      return null;
    }
    Column[] columns = layout.newColumns();
    layout.gatherBuild(new Gather(rows, count, false), build.columns(), columns);
    return new Batch(columns, count);
  }
}
