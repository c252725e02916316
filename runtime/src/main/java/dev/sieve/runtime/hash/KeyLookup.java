package dev.sieve.runtime.hash;

import dev.sieve.runtime.vector.Column;

/** Finds the ids of keys in a table, for one stream. A {@link KeyIndex} never finds a NaN. */
public final class KeyLookup {
  private final IdTable table;
  private final KeyLayout.Reader reader;
  private final EntryIds entryIds = new EntryIds(true);

  KeyLookup(IdTable table, KeyLayout.Reader reader) {
    this.table = table;
    this.reader = reader;
  }

  /** Writes the id of each selected row's key, by position, or {@link KeyTable#ABSENT}. */
  public void find(Column[] columns, int[] rows, int count, int[] ids) {
    Column.Encoding encoding = columns.length == 1 ? columns[0].encoding() : null;
    if (encoding == null) {
      findPlain(columns, rows, count, ids);
    } else {
      entryIds.find(encoding, rows, count, ids, (some, n, out) -> findPlain(columns, some, n, out));
    }
  }

  private void findPlain(Column[] columns, int[] rows, int count, int[] ids) {
    KeyBatch batch = reader.read(columns, rows, count);
    batch.markDead(ids);
    table.find(batch, ids);
  }
}
