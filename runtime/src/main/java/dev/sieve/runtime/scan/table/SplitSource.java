package dev.sieve.runtime.scan.table;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.vector.Batch;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each thread a split of its own, whose chunks only that thread asks for. */
public final class SplitSource implements Source {
  private final Supplier<Iterator<Supplier<Chunk.Cursor>>> splits;
  private final ScanRun run;

  /** The splits are asked for when the first row is, by when a join may know its keys. */
  public SplitSource(Supplier<Iterator<Supplier<Chunk.Cursor>>> splits, ScanRun run) {
    this.splits = Suppliers.memoize(splits::get);
    this.run = run;
  }

  @Override
  public @Nullable Morsel next() {
    return splits.get().hasNext() ? new SplitRows(splits.get().next()) : null;
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public void close() {}

  /** Its chunks must be on the heap, because a batch may be read after its chunk is closed. */
  private final class SplitRows implements Morsel {
    private @Nullable Supplier<Chunk.Cursor> unopened;
    private Chunk.@Nullable Cursor chunks;
    private @Nullable ChunkRows rows;

    SplitRows(Supplier<Chunk.Cursor> split) {
      this.unopened = split;
    }

    @Override
    public @Nullable Batch next() {
      if (unopened != null) {
        Supplier<Chunk.Cursor> split = unopened;
        unopened = null;
        chunks = split.get();
      }
      Batch batch = rows == null ? null : rows.next();
      if (batch != null || chunks == null) {
        return batch;
      } else if (rows != null) {
        rows.close();
      }
      Chunk chunk = chunks.next();
      if (chunk == null) {
        close();
        return null;
      }
      rows = new ChunkRows(chunk, 0, chunk.rows(), run, chunk.memory());
      return rows.next();
    }

    @Override
    public void close() {
      Resource open = chunks;
      unopened = null;
      chunks = null;
      try (open) {
        if (rows != null) {
          rows.close();
        }
      }
    }
  }
}
