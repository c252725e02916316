package dev.sieve.runtime.store;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a dictionary-encoded column encoded. It copies each entry once, when a row first uses it.
 */
final class DictionaryStore extends ColumnStore {
  /** With more entries, the table of those that were copied could outweigh a small store. */
  static final int MAX_ENTRIES = 1 << 12;

  private final ColumnStore entries;
  private final WordStore indices = new WordStore(ValueType.INT);
  private final LongVector buffer = new LongVector();

  /**
   * The dictionary that is being copied, and one more than the place here of each of its entries,
   * or zero.
   */
  private @Nullable Column source;

  private int[] places = new int[0];

  /** A dictionary must be a new object whenever it changes. */
  private Column view = Column.NULL;

  DictionaryStore(ColumnStore entries) {
    this.entries = entries;
  }

  @Override
  public void append(Column from, int[] rows, int count) {
    int before = entries.size();
    Encoding encoding = from.encoding();
    long[] own = new long[count];
    if (encoding == null || encoding.size() > MAX_ENTRIES) {
      entries.append(from, rows, count);
      Arrays.setAll(own, i -> before + (long) i);
      indices.append(new LongColumn(ValueType.INT, own, null), Batch.ALL, count);
    } else {
      translate(encoding, rows, own);
      indices.append(
          new LongColumn(ValueType.INT, own, buffer.hasNulls() ? buffer.nulls() : null),
          Batch.ALL,
          count);
    }
    if (entries.size() > before) {
      view = new ForwardingColumn(entries);
    }
  }

  private void translate(Encoding encoding, int[] rows, long[] own) {
    if (encoding.entries() != source) {
      source = encoding.entries();
      places = new int[encoding.size()];
    }
    buffer.read(encoding.indices(), rows, own.length);
    int[] fresh = new int[Math.min(own.length, places.length)];
    int added = 0;
    for (int i = 0; i < own.length; i++) {
      if (buffer.nulls()[i] == 0) {
        int entry = (int) buffer.values()[i];
        if (places[entry] == 0) {
          fresh[added++] = entry;
          places[entry] = entries.size() + added;
        }
        own[i] = places[entry] - 1L;
      }
    }
    if (added > 0) {
      entries.append(encoding.entries(), fresh, added);
    }
  }

  @Override
  public int size() {
    return indices.size();
  }

  @Override
  public long bytes(long rows) {
    return indices.bytes(rows)
        + entries.bytes(entries.size())
        + (long) Integer.BYTES * places.length;
  }

  @Override
  public @Nullable Object get(int row) {
    int entry = indices.indexAt(row);
    return entry < 0 ? null : entries.get(entry);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    decoded(rows, count).readLongs(Batch.ALL, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    decoded(rows, count).readDoubles(Batch.ALL, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    decoded(rows, count).readDecimals(Batch.ALL, count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    decoded(rows, count).readBytes(Batch.ALL, count, into);
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    decoded(rows, count).readNulls(Batch.ALL, count, into);
  }

  @Override
  public long maxBytes() {
    return entries.maxBytes();
  }

  @Override
  public long bytes(int[] rows, int count) {
    return decoded(rows, count).bytes(Batch.ALL, count);
  }

  @Override
  public @Nullable Encoding encoding() {
    return entries.size() == 0 || entries.size() > MAX_ENTRIES
        ? null
        : new Encoding(view, entries.size(), indices);
  }

  @Override
  public ValueType type() {
    return entries.type();
  }

  private Column decoded(int[] rows, int count) {
    int[] selected = new int[count];
    int signs = 0;
    for (int i = 0; i < count; i++) {
      selected[i] = indices.indexAt(rows[i]);
      signs |= selected[i];
    }
    return new Gather(selected, count, signs < 0).apply(entries);
  }

  @Override
  long boxedBytes() {
    return entries.boxedBytes();
  }
}
