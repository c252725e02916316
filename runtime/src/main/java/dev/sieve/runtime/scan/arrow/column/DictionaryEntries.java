package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a dictionary during one scan. Each is decoded once, if the dictionary is small.
 */
public final class DictionaryEntries {
  /** Keeps every buffer of a fixed width, at up to 32 bytes an entry, within one slice. */
  private static final int MAX_ENTRIES = Region.MAX_SLICE / 32 - 1;

  private static final int MAX_DECODED = 1 << 16;

  private final Column column;
  private final int size;

  /** Threads may race to fill a place, which is harmless because the values are immutable. */
  private final @Nullable Object[] decoded;

  /** Joins a dictionary's first array and its deltas. */
  public DictionaryEntries(List<ArrayData> parts, ColumnFormat format, Origin origin) {
    List<Column> columns = new ArrayList<>();
    int[] starts = new int[parts.size()];
    int total = 0;
    for (ArrayData part : parts) {
      if (part.length() > MAX_ENTRIES - total) {
        throw origin.error("its dictionary has more than " + MAX_ENTRIES + " entries");
      }
      if (part.length() > 0) {
        starts[columns.size()] = total;
        columns.add(part.column(format, origin, 0, (int) part.length()));
        total += (int) part.length();
      }
    }
    this.column = columns.size() == 1 ? columns.get(0) : new Joined(columns, starts);
    this.size = total;
    this.decoded = new Object[total <= MAX_DECODED ? total : 0];
  }

  Column column() {
    return column;
  }

  int size() {
    return size;
  }

  @Nullable Object get(int index) {
    if (index >= decoded.length) {
      return column.get(index);
    }
    Object value = decoded[index];
    if (value == null) {
      value = column.get(index);
      decoded[index] = value;
    }
    return value;
  }

  private static final class Joined extends Column {
    private final List<Column> parts;
    private final int[] starts;

    Joined(List<Column> parts, int[] starts) {
      this.parts = parts;
      this.starts = starts;
    }

    @Override
    public @Nullable Object get(int row) {
      int found = Arrays.binarySearch(starts, 0, parts.size(), row);
      int part = found >= 0 ? found : -found - 2;
      return parts.get(part).get(row - starts[part]);
    }
  }
}
