package dev.sieve.runtime.scan.table;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A dictionary-encoded column. A row is NULL if its index is, or if its entry is. */
public final class DictionaryColumn extends Column {
  private static final DictionaryIndices FIRST_ENTRY =
      new DictionaryIndices() {
        @Override
        public void read(int[] rows, int count, long[] into) {
          Arrays.fill(into, 0, count, 0);
        }

        @Override
        public int index(int row) {
          return 0;
        }
      };

  private final DictionaryIndices indices;
  private final DictionaryEntries entries;

  /** There must be an entry. */
  public DictionaryColumn(DictionaryIndices indices, DictionaryEntries entries) {
    this.indices = indices;
    this.entries = entries;
  }

  /** The first value of a column, in every row. */
  public static Column repeating(Column value) {
    return new DictionaryColumn(FIRST_ENTRY, new DictionaryEntries(value, 1));
  }

  @Override
  public @Nullable Object get(int row) {
    int index = indices.index(row);
    return index < 0 ? null : entries.get(index);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    if (!lookUp(rows, count, into.values())) {
      entries.column().readLongs(resolve(rows, count), count, into);
    }
    addNulls(rows, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    if (!type().isFloatingPoint() || !lookUp(rows, count, into.values())) {
      entries.column().readDoubles(resolve(rows, count), count, into);
    }
    addNulls(rows, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    if (lookUp(rows, count, into.unscaled())) {
      into.setScale(requireNonNull(entries.words()).scale());
    } else {
      entries.column().readDecimals(resolve(rows, count), count, into);
    }
    addNulls(rows, count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    entries.column().readBytes(resolve(rows, count), count, into);
    addNulls(rows, count, into);
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    entries.column().readNulls(resolve(rows, count), count, into);
    if (indices.mayHaveNulls()) {
      addNulls(rows, count, into);
    }
  }

  @Override
  public Encoding encoding() {
    return new Encoding(entries.column(), entries.size(), indices);
  }

  @Override
  public long maxBytes() {
    return entries.longest();
  }

  @Override
  public long bytes(int[] rows, int count) {
    // A bulk read copies the first entry for a NULL.
    return entries.column().bytes(resolve(rows, count), count);
  }

  @Override
  public ValueType type() {
    return entries.column().type();
  }

  private boolean lookUp(int[] rows, int count, long[] into) {
    DictionaryEntries.Words words = entries.words();
    if (words == null) {
      return false;
    }
    indices.readUnchecked(rows, count, into);
    long[] values = words.values();
    try {
      for (int i = 0; i < count; i++) {
        into[i] = values[(int) into[i]];
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      // This names the file.
      indices.read(rows, count, into);
      throw e;
    }
    return true;
  }

  private int[] resolve(int[] rows, int count) {
    long[] read = new long[count];
    indices.read(rows, count, read);
    int[] resolved = new int[count];
    for (int i = 0; i < count; i++) {
      resolved[i] = (int) read[i];
    }
    return resolved;
  }

  private void addNulls(int[] rows, int count, Vector into) {
    if (indices.mayHaveNulls()) {
      addNulls(rows, count, into.writeNulls());
    }
  }

  private void addNulls(int[] rows, int count, byte[] into) {
    byte[] nulls = new byte[count];
    indices.readNulls(rows, count, nulls);
    for (int i = 0; i < count; i++) {
      into[i] |= nulls[i];
    }
  }
}
