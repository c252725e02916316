package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/**
 * Copies the batches of a join. A morsel's results may wait for their consumer, and would otherwise
 * keep builds alive whose memory has been given back.
 */
final class CopiedMorsel implements Source.Morsel {
  private final BatchStream batches;
  private final Resource resource;

  CopiedMorsel(BatchStream batches, Resource resource) {
    this.batches = batches.bounded();
    this.resource = resource;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = batches.next();
    if (batch == null) {
      return null;
    }
    Column[] copies = Column.nulls(batch.columns().length);
    for (int c = 0; c < copies.length; c++) {
      if (batch.column(c) != Column.NULL) {
        ColumnStore copy = ColumnStore.of(batch.column(c).type());
        copy.append(batch.column(c), batch.rows(), batch.size());
        copies[c] = copy;
      }
    }
    return new Batch(copies, batch.size());
  }

  @Override
  public void close() {
    resource.close();
  }
}
