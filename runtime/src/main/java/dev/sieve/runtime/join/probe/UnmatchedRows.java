package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** The build rows that no probe row matched, with NULLs for the probe's columns. */
final class UnmatchedRows implements BatchStream {

  private final byte[] matched;
  private final PairOutput output;
  private final Context context;
  private int row;

  UnmatchedRows(PairOutput output, byte[] matched, Context context) {

    this.matched = matched;
    this.output = output;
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
    return new Batch(output.withBuild(rows, count), count);
  }
}
