package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** A dictionary-encoded column. A row is NULL if its index is, or if its entry is. */
final class DictionaryColumn extends Column {
  private final Indices indices;
  private final DictionaryEntries entries;

  private DictionaryColumn(Indices indices, DictionaryEntries entries) {
    this.indices = indices;
    this.entries = entries;
  }

  static Column of(Slice slice, ArrowType.Int indexType, DictionaryEntries entries) {
    Indices indices = new Indices(slice, indexType, entries.size());
    if (entries.size() > 0) {
      return new DictionaryColumn(indices, entries);
    }
    // Without entries every index must be NULL, which reading them checks.
    indices.resolve(Batch.ALL, slice.count());
    return Column.NULL;
  }

  @Override
  public @Nullable Object get(int row) {
    return indices.isNull(row) ? null : entries.get(indices.index(row));
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    entries.column().readLongs(indices.resolve(rows, count), count, into);
    addNulls(rows, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    entries.column().readDoubles(indices.resolve(rows, count), count, into);
    addNulls(rows, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    entries.column().readDecimals(indices.resolve(rows, count), count, into);
    addNulls(rows, count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    entries.column().readBytes(indices.resolve(rows, count), count, into);
    addNulls(rows, count, into);
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    entries.column().readNulls(indices.resolve(rows, count), count, into);
    for (int i = 0; i < count; i++) {
      if (indices.isNull(rows[i])) {
        into[i] = 1;
      }
    }
  }

  @Override
  public Encoding encoding() {
    return new Encoding(entries.column(), entries.size(), indices);
  }

  @Override
  public ValueType type() {
    return entries.column().type();
  }

  private void addNulls(int[] rows, int count, Vector keys) {
    for (int i = 0; i < count && indices.mayHaveNulls(); i++) {
      if (indices.isNull(rows[i])) {
        keys.setNull(i);
      }
    }
  }

  /** Indices that are checked as they are read. The index under a NULL reads as zero. */
  private static final class Indices extends SliceColumn {
    private final Words words;
    private final int limit;

    Indices(Slice slice, ArrowType.Int type, int limit) {
      super(slice);
      this.words = slice.words(type.getBitWidth() / Byte.SIZE, type.getIsSigned());
      this.limit = limit;
    }

    @Override
    Object value(int row) {
      return index(row);
    }

    @Override
    public ValueType type() {
      return ValueType.INT;
    }

    @Override
    public void readLongs(int[] rows, int count, LongVector into) {
      markNulls(rows, count, into);
      read(rows, count, into.hasNulls() ? into.nulls() : null, into.values());
    }

    int index(int row) {
      return checked(words.get(row));
    }

    int[] resolve(int[] rows, int count) {
      byte[] nulls = null;
      if (mayHaveNulls()) {
        nulls = new byte[count];
        readNulls(rows, count, nulls);
      }
      long[] indices = new long[count];
      read(rows, count, nulls, indices);
      int[] resolved = new int[count];
      for (int i = 0; i < count; i++) {
        resolved[i] = (int) indices[i];
      }
      return resolved;
    }

    private void read(int[] rows, int count, byte @Nullable [] nulls, long[] into) {
      words.read(rows, count, into);
      if (nulls != null) {
        for (int i = 0; i < count; i++) {
          into[i] &= nulls[i] - 1;
        }
      }
      long outside = 0;
      for (int i = 0; i < count; i++) {
        outside |= into[i] | (limit - 1L - into[i]);
      }
      for (int i = 0; outside < 0 && i < count; i++) {
        if (nulls == null || nulls[i] == 0) {
          into[i] = checked(into[i]);
        }
      }
    }

    private int checked(long index) {
      if (index < 0 || index >= limit) {
        throw origin.error("index " + index + " is outside its dictionary of " + limit);
      }
      return (int) index;
    }
  }
}
