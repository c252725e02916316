package dev.sieve.runtime.scan.parquet;

import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.parquet.page.ColumnPages;
import dev.sieve.runtime.scan.parquet.page.Leaf;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.DeferredColumn;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;

/** A primitive column of a row group. A page is decoded only if one of its rows is read. */
record FlatValues(Leaf leaf, ColumnPages pages, ChunkFilters filters) implements Chunk.Values {
  private static final int LONG_PAGE = 1 << 15;

  @Override
  public Column slice(long first, int count) {
    return new DeferredColumn(
        leaf.type().isFixedWidth(),
        () -> {
          ColumnPages.Place place = pages.placeOf(first);
          return pages.load(place).slice((int) (first - place.firstRow()), count);
        });
  }

  @Override
  public long pageEnd(long row) {
    return pages.placeOf(row).endRow();
  }

  @Override
  public long bytes(Column slice, long first, int count, long enough) {
    if (leaf.type().isFixedWidth()) {
      return 0;
    }
    long each = pages.valueBytes(pages.placeOf(first));
    return each >= 0 && each * count <= enough ? each * count : slice.bytes(Batch.ALL, count);
  }

  @Override
  public boolean mayHold(ValueSet wanted) {
    return filters.mayHold(wanted);
  }

  @Override
  public Chunk.Zone zone(long row, ValueSet wanted) {
    Chunk.Zone stored = filters.zone(row);
    ColumnPages.Place page = pages.placeOf(row);
    // DuckDB makes one page of a whole row group. Finding finer bounds repays a search for keys.
    if (page.endRow() - page.firstRow() < LONG_PAGE
        || !leaf.type().isFixedWidth()
        || !wanted.meets(stored.values())
        || !wanted.beginsWithPoint()
        || pages.usesDictionary(page)) {
      return stored;
    }
    long start = page.firstRow();
    Chunk.Zone found =
        filters.boundsOf(page).zone(row - start, (first, count) -> slice(start + first, count));
    return new Chunk.Zone(start + found.end(), found.values());
  }
}
