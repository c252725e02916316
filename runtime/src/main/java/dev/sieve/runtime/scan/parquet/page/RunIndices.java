package dev.sieve.runtime.scan.parquet.page;

import dev.sieve.runtime.scan.table.DictionaryIndices;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.Batch;

/** The dictionary indices of a page, from one of them on. */
final class RunIndices extends DictionaryIndices {
  private final Runs runs;
  private final int first;
  private final int limit;
  private final Origin origin;

  RunIndices(Runs runs, int first, int limit, Origin origin) {
    this.runs = runs;
    this.first = first;
    this.limit = limit;
    this.origin = origin;
  }

  @Override
  public int index(int row) {
    return checked(runs.get(first + row));
  }

  @Override
  public void readUnchecked(int[] rows, int count, long[] into) {
    if (rows == Batch.ALL) {
      runs.read(first, count, into);
    } else {
      runs.gather(first, rows, count, into);
    }
  }

  @Override
  public void read(int[] rows, int count, long[] into) {
    readUnchecked(rows, count, into);
    if (runs.greatest() >= limit) {
      long last = limit - 1L;
      long outside = 0;
      for (int i = 0; i < count; i++) {
        outside |= last - into[i];
      }
      for (int i = 0; outside < 0 && i < count; i++) {
        into[i] = checked(into[i]);
      }
    }
  }

  private int checked(long index) {
    if (index >= limit) {
      throw origin.error("index " + index + " is outside its dictionary of " + limit);
    }
    return (int) index;
  }
}
