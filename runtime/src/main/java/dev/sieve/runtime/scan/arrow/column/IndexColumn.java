package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.scan.table.DictionaryColumn;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.table.DictionaryIndices;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.Column;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The indices of a dictionary-encoded array. */
final class IndexColumn extends DictionaryIndices {
  private final Origin origin;
  private final @Nullable PackedBits validity;
  private final Words words;
  private final int limit;

  private IndexColumn(Slice slice, int width, boolean signed, int limit) {
    Region bits = slice.validity();
    this.origin = slice.origin();
    this.validity = bits == null ? null : new PackedBits(bits, slice.first(), slice.count());
    this.words = slice.words(width, signed);
    this.limit = limit;
  }

  /** The column that the indices stand for. */
  static Column encoding(Slice slice, int width, boolean signed, DictionaryEntries entries) {
    IndexColumn indices = new IndexColumn(slice, width, signed, entries.size());
    if (entries.size() > 0) {
      return new DictionaryColumn(indices, entries);
    }
    // Without entries every index must be NULL, which reading them checks.
    IntStream.range(0, slice.count()).forEach(indices::index);
    return Column.NULL;
  }

  @Override
  public int index(int row) {
    return validity != null && validity.get(row) == 0 ? -1 : checked(words.get(row));
  }

  @Override
  public void read(int[] rows, int count, long[] into) {
    words.read(rows, count, into);
    if (validity != null) {
      for (int i = 0; i < count; i++) {
        into[i] &= -validity.get(rows[i]);
      }
    }
    long outside = 0;
    for (int i = 0; i < count; i++) {
      outside |= into[i] | (limit - 1L - into[i]);
    }
    for (int i = 0; outside < 0 && i < count; i++) {
      into[i] = checked(into[i]);
    }
  }

  @Override
  public boolean mayHaveNulls() {
    return validity != null;
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    if (validity == null) {
      super.readNulls(rows, count, into);
    } else {
      validity.readClear(rows, count, into);
    }
  }

  private int checked(long index) {
    if (index < 0 || index >= limit) {
      throw origin.error("index " + index + " is outside its dictionary of " + limit);
    }
    return (int) index;
  }
}
