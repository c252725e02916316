package dev.sieve.runtime.scan.rows;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueColumn;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/**
 * Copies the used fields of rows into columns, so that nothing of a row is read after the next is
 * asked for.
 */
final class RowCopier {
  private final RowLayout layout;
  private final FieldReader reader;
  private final Snapshots snapshots = new Snapshots();
  private final int[] integerFields;
  private final boolean[] primitive;
  private final int[] objectFields;

  private final long[][] integers;
  private final byte[][] nulls;
  private final boolean[] hasNulls;
  private final Object[][] objects;
  private int capacity;
  private int size;
  private long bytes;
  private long longest;
  private boolean full;

  RowCopier(RowLayout layout, FieldReader reader) {
    this.layout = layout;
    this.reader = reader;
    this.integerFields =
        layout.used().stream().filter(layout.integers()::containsKey).mapToInt(i -> i).toArray();
    this.objectFields =
        layout.used().stream()
            .filter(i -> !layout.integers().containsKey(i))
            .mapToInt(i -> i)
            .toArray();
    this.primitive = new boolean[integerFields.length];
    for (int k = 0; k < primitive.length; k++) {
      primitive[k] = reader.isPrimitive(integerFields[k]);
    }
    this.integers = new long[integerFields.length][];
    this.nulls = new byte[integerFields.length][];
    this.hasNulls = new boolean[integerFields.length];
    this.objects = new Object[objectFields.length][];
  }

  /** Starts a batch of at most this many rows. */
  void start(int rows) {
    capacity = rows;
    size = 0;
    bytes = 0;
    longest = 0;
    full = false;
    Arrays.fill(hasNulls, false);
    for (int k = 0; k < integers.length; k++) {
      integers[k] = new long[rows];
    }
    for (int k = 0; k < objects.length; k++) {
      objects[k] = new Object[rows];
    }
  }

  /** The rows in the batch, also after a failure. */
  int size() {
    return size;
  }

  /**
   * Whether the batch must end with its last row: it is large, or has a value that cannot be
   * copied.
   */
  boolean isFull() {
    return full;
  }

  /** Reads until the batch has this many rows or is full. Returns false if the rows end first. */
  boolean fill(Enumerator<?> rows, int to) {
    if (reader == FieldReader.ARRAYS && integerFields.length <= 3 && objectFields.length <= 2) {
      return fillFew(rows, to);
    }
    for (; size < to && !full; size++) {
      if (!rows.moveNext()) {
        return false;
      }
      copy(rows.current(), size);
    }
    return true;
  }

  /**
   * This loop waits for memory. The shorter it is, the more rows are on their way at once, so it
   * has no inner loops.
   */
  @SuppressWarnings("NullAway") // The arrays of objects hold NULLs.
  private boolean fillFew(Enumerator<?> rows, int to) {
    int[] ofIntegers = Arrays.copyOf(integerFields, 3);
    int[] ofObjects = Arrays.copyOf(objectFields, 2);
    int fieldA = ofIntegers[0];
    int fieldB = ofIntegers[1];
    int fieldC = ofIntegers[2];
    int fieldX = ofObjects[0];
    int fieldY = ofObjects[1];
    long[] a = integers.length > 0 ? integers[0] : null;
    long[] b = integers.length > 1 ? integers[1] : null;
    long[] c = integers.length > 2 ? integers[2] : null;
    Object[] x = objects.length > 0 ? objects[0] : null;
    Object[] y = objects.length > 1 ? objects[1] : null;
    for (int position = size; position < to && !full; size = ++position) {
      if (!rows.moveNext()) {
        return false;
      }
      Object[] row = (Object[]) rows.current();
      if (a != null) {
        a[position] = unbox(row[fieldA], 0, position);
      }
      if (b != null) {
        b[position] = unbox(row[fieldB], 1, position);
      }
      if (c != null) {
        c[position] = unbox(row[fieldC], 2, position);
      }
      if (x != null) {
        x[position] = keep(row[fieldX]);
      }
      if (y != null) {
        y[position] = keep(row[fieldY]);
      }
    }
    return true;
  }

  @SuppressWarnings("NullAway") // The arrays of objects hold NULLs.
  private void copy(@Nullable Object row, int position) {
    Object[] array = reader == FieldReader.ARRAYS ? (Object[]) row : null;
    for (int k = 0; k < integerFields.length; k++) {
      int field = integerFields[k];
      integers[k][position] =
          array != null
              ? unbox(array[field], k, position)
              : primitive[k]
                  ? reader.getLong(row, field)
                  : unbox(reader.get(row, field), k, position);
    }
    for (int k = 0; k < objectFields.length; k++) {
      objects[k][position] =
          keep(array != null ? array[objectFields[k]] : reader.get(row, objectFields[k]));
    }
  }

  Column[] finish() {
    Column[] columns = Column.nulls(layout.width());
    for (int k = 0; k < integerFields.length; k++) {
      columns[integerFields[k]] =
          new LongColumn(
              requireNonNull(layout.integers().get(integerFields[k])),
              integers[k],
              hasNulls[k] ? nulls[k] : null);
    }
    for (int k = 0; k < objectFields.length; k++) {
      columns[objectFields[k]] = new ValueColumn(objects[k], longest);
    }
    return columns;
  }

  private long unbox(@Nullable Object value, int k, int position) {
    if (value instanceof Integer integer) {
      return integer;
    } else if (value instanceof Long bigint) {
      return bigint;
    } else if (value != null) {
      return LongVector.toLong(value);
    }
    if (!hasNulls[k]) {
      hasNulls[k] = true;
      nulls[k] = new byte[capacity];
    }
    nulls[k][position] = 1;
    return 0;
  }

  private @Nullable Object keep(@Nullable Object value) {
    if (value instanceof String text) {
      count(text.length());
      return value;
    }
    return value instanceof BigDecimal || Snapshots.isImmutable(value)
        ? value
        : copyRareObject(value);
  }

  private @Nullable Object copyRareObject(@Nullable Object value) {
    Object copy = snapshots.of(value);
    if (snapshots.takeBorrowed()) {
      longest = Column.UNKNOWN_BYTES;
      full = true;
    } else {
      count(ObjectSizes.ofContents(copy));
    }
    return copy;
  }

  /**
   * A row is known to be too large only once it has been read, so a batch ends at half the bound.
   */
  private void count(long valueBytes) {
    bytes += valueBytes;
    longest = Math.max(longest, valueBytes);
    full |= bytes > Batch.MAX_BYTES / 2;
  }
}
