package dev.sieve.runtime.scan.parquet;

import dev.sieve.runtime.scan.parquet.page.ColumnPages;
import dev.sieve.runtime.scan.parquet.page.DataPage;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.DeferredColumn;
import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of lists, structs or maps in a row group, which is put together from its leaves. */
record NestedValues(Shape shape, List<ColumnPages> leaves, Conversion conversion)
    implements Chunk.Values {
  /** About what a boxed entry takes beyond its own bytes. */
  private static final int ENTRY_BYTES = 32;

  @Override
  public Column slice(long first, int count) {
    return new DeferredColumn(false, () -> assemble(first, count));
  }

  @Override
  public long pageEnd(long row) {
    return leaves.stream().mapToLong(pages -> pages.placeOf(row).endRow()).min().orElseThrow();
  }

  @Override
  public long bytes(Column slice, long first, int count, long enough) {
    long bytes = 0;
    for (ColumnPages pages : leaves) {
      ColumnPages.Place place = pages.placeOf(first);
      DataPage page = pages.load(place);
      int row = (int) (first - place.firstRow());
      int from = page.startOf(row);
      int to = page.startOf(row + count);
      bytes += (long) (to - from) * ENTRY_BYTES;
      for (int at = from; at < to && page.maxBytes() > 0; at += Batch.ALL.length) {
        int some = Math.min(to - at, Batch.ALL.length);
        bytes += page.slice(at, some).bytes(Batch.ALL, some);
      }
    }
    return bytes;
  }

  private Column assemble(long first, int count) {
    Assembly assembly = new Assembly(shape, leaves, first, conversion.origin());
    @Nullable Object[] values = new Object[count];
    for (int row = 0; row < count; row++) {
      values[row] = assembly.nextRow();
    }
    return conversion.apply(new ValueColumn(values));
  }
}
