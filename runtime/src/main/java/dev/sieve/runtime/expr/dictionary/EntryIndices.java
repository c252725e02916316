package dev.sieve.runtime.expr.dictionary;

import dev.sieve.runtime.expr.Shared;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongVector;

/** Reads the indices of an encoded column. NULL counts as an entry, after the dictionary's last. */
final class EntryIndices {
  private final LongVector indices = new LongVector();

  /** The entry of each selected row, until the next call. */
  long[] read(Column.Encoding encoding, Batch batch) {
    indices.read(encoding.indices(), batch.rows(), batch.size());
    long[] entries = indices.values();
    if (indices.hasNulls()) {
      byte[] nulls = indices.nulls();
      long nullEntry = encoding.size();
      for (int i = 0, count = batch.size(); i < count; i++) {
        entries[i] ^= (entries[i] ^ nullEntry) & -nulls[i];
      }
    }
    return entries;
  }

  /** A batch that has these entries in one column. */
  static Batch batchOf(Column.Encoding encoding, int[] entries, int count, int column) {
    int[] rows = new int[count];
    boolean hasNull = false;
    for (int i = 0; i < count; i++) {
      rows[i] = entries[i] == encoding.size() ? -1 : entries[i];
      hasNull |= rows[i] < 0;
    }
    Column[] columns = Column.nulls(column + 1);
    columns[column] = new Gather(rows, count, hasNull).apply(encoding.entries());
    return Shared.startOn(new Batch(columns, count));
  }
}
