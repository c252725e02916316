package dev.sieve.runtime.sort;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** Skips some rows of a stream, gives some, and asks for no batch beyond the last of those. */
final class RowRange implements BatchStream {
  private final BatchStream input;
  private long skipped;
  private long fetched;

  RowRange(BatchStream input, long skipped, long fetched) {
    this.input = input;
    this.skipped = skipped;
    this.fetched = fetched;
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch; fetched > 0 && (batch = input.next()) != null; ) {
      int from = (int) Math.min(skipped, batch.size());
      int count = (int) Math.min(fetched, batch.size() - from);
      skipped -= from;
      fetched -= count;
      if (count > 0) {
        return batch.slice(from, count);
      }
    }
    return null;
  }
}
