package dev.sieve.runtime.vector;

import dev.sieve.runtime.memory.ObjectSizes;
import java.nio.Buffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field, read on demand. Several threads may read a column at once.
 *
 * <p>Only {@link #get} is required. A column overrides a bulk read when its storage has a faster
 * way; each takes a selection, and writes the value of {@code rows[i]} at position {@code i} of
 * keys that are already sized and hold no NULL.
 */
public abstract class Column {
  /** The {@link #maxBytes} of a column that would have to read its values to tell. */
  public static final long UNKNOWN_BYTES = Integer.MAX_VALUE;

  /** NULL in every row. It also stands in for a field that no operator reads. */
  public static final Column NULL =
      new Column() {
        @Override
        public @Nullable Object get(int row) {
          return null;
        }

        @Override
        public long maxBytes() {
          return 0;
        }
      };

  /** The value as Calcite's Enumerable operators represent it. */
  public abstract @Nullable Object get(int row);

  /** Reads integers, booleans, dates, times and intervals. Unsigned values keep their bits. */
  public void readLongs(int[] rows, int count, LongVector into) {
    for (int i = 0; i < count; i++) {
      into.setInteger(i, get(rows[i]));
    }
  }

  /**
   * Shows the integers of all rows where they lie, as an {@code IntBuffer} or a {@code LongBuffer}.
   * That of a NULL may be anything. A loop that works on them there hides the wait for memory,
   * which a copy would not.
   *
   * @return whether it has
   */
  public boolean showIntegers(Consumer<Buffer> reader) {
    return false;
  }

  /** Reads REAL or DOUBLE values, as the raw bits of a {@code double}. */
  public void readDoubles(int[] rows, int count, LongVector into) {
    long[] values = into.values();
    for (int i = 0; i < count; i++) {
      Object value = get(rows[i]);
      if (value == null) {
        into.setNull(i);
      } else {
        double number =
            value instanceof Number boxed
                ? boxed.doubleValue()
                : Double.parseDouble(value.toString());
        values[i] = Double.doubleToRawLongBits(number);
      }
    }
  }

  /** Reads decimals or integers, exactly. */
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    @Nullable Object[] values = new Object[count];
    readObjects(rows, count, values, 0);
    into.setValues(values, count);
  }

  /** Reads strings, as UTF-8, or binaries. */
  public void readBytes(int[] rows, int count, BytesVector into) {
    for (int i = 0; i < count; i++) {
      into.setValue(i, get(rows[i]));
    }
  }

  /** Writes the values to {@code into}, from {@code offset} on. */
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    for (int i = 0; i < count; i++) {
      into[offset + i] = get(rows[i]);
    }
  }

  /** Writes 1 for each NULL and 0 for each value. */
  public void readNulls(int[] rows, int count, byte[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = (byte) (get(rows[i]) == null ? 1 : 0);
    }
  }

  /**
   * A size that no value exceeds, found without reading any. It is 0 for values of fixed width,
   * which the number of rows bounds.
   */
  public long maxBytes() {
    return switch (type()) {
      case TEXT, BINARY, OBJECT -> UNKNOWN_BYTES;
      default -> 0;
    };
  }

  /**
   * About what a copy of the selected values takes, beyond a fixed width. A value counts once for
   * each row that has it.
   */
  public long bytes(int[] rows, int count) {
    long bytes = 0;
    for (int i = 0, n = maxBytes() == 0 ? 0 : count; i < n; i++) {
      bytes += ObjectSizes.ofContents(get(rows[i]));
    }
    return bytes;
  }

  /** Whether the values are boxed, and the host is known to keep them alive anyway. */
  public boolean isHeldByHost() {
    return false;
  }

  /** The dictionary behind this column, if it has one. */
  public @Nullable Encoding encoding() {
    return null;
  }

  /**
   * The form in which the values are held, and so the read that boxes nothing. It may differ
   * between the batches of one operator. Any read that suits the SQL type works whatever this is.
   */
  public ValueType type() {
    return ValueType.OBJECT;
  }

  /** This many columns that are all {@link #NULL}. */
  public static Column[] nulls(int count) {
    Column[] columns = new Column[count];
    // Arrays.fill would check the class of each store.
    for (int c = 0; c < count; c++) {
      columns[c] = NULL;
    }
    return columns;
  }

  /**
   * A dictionary-encoded column, taken apart so that each entry can be tested once.
   *
   * @param entries the dictionary; the same object for as long as the dictionary is unchanged
   * @param size the number of entries, which may exceed any batch
   * @param indices for each row of the encoded column, its entry's index or NULL
   */
  public record Encoding(Column entries, int size, Column indices) {}
}
