package dev.sieve.runtime.scan.rows;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies the used fields of rows into columns, so that nothing of a row is read after the next is
 * asked for.
 */
final class RowCopier {
  /** A batch ends when its long strings and copied values take this much. */
  private static final long MAX_BATCH_BYTES = 1 << 20;

  /** Shorter strings cannot fill that, and are not counted. */
  private static final int LONG_STRING = 512;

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
  private long bytes;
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
    bytes = 0;
    full = false;
    Arrays.fill(hasNulls, false);
    for (int k = 0; k < integers.length; k++) {
      integers[k] = new long[rows];
    }
    for (int k = 0; k < objects.length; k++) {
      objects[k] = new Object[rows];
    }
  }

  /**
   * Whether the batch must end with the last row: it is large, or has a value that cannot be
   * copied.
   */
  boolean isFull() {
    return full;
  }

  @SuppressWarnings("NullAway") // The arrays of objects hold NULLs.
  void copy(@Nullable Object row, int position) {
    Object[] array = reader == FieldReader.ARRAYS ? (Object[]) row : null;
    for (int k = 0; k < integerFields.length; k++) {
      if (array == null && primitive[k]) {
        integers[k][position] = reader.getLong(row, integerFields[k]);
        continue;
      }
      Object value = array != null ? array[integerFields[k]] : reader.get(row, integerFields[k]);
      if (value instanceof Integer integer) {
        integers[k][position] = integer;
      } else if (value instanceof Long bigint) {
        integers[k][position] = bigint;
      } else {
        copyRareInteger(value, k, position);
      }
    }
    for (int k = 0; k < objectFields.length; k++) {
      Object value = array != null ? array[objectFields[k]] : reader.get(row, objectFields[k]);
      boolean plain =
          value instanceof String text ? text.length() < LONG_STRING : Snapshots.isImmutable(value);
      objects[k][position] = plain ? value : copyRareObject(value);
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
      columns[objectFields[k]] = new ValueColumn(objects[k]);
    }
    return columns;
  }

  /** The columns of a batch of one row. */
  Column[] single(@Nullable Object row) {
    Column[] columns = Column.nulls(layout.width());
    for (int field : integerFields) {
      Object value = reader.get(row, field);
      columns[field] =
          new RepeatedColumn(
              value == null || value instanceof Integer || value instanceof Long
                  ? value
                  : requireNonNull(layout.integers().get(field)).box(LongVector.toLong(value)));
    }
    for (int field : objectFields) {
      columns[field] = new RepeatedColumn(snapshots.of(reader.get(row, field)));
    }
    return columns;
  }

  private void copyRareInteger(@Nullable Object value, int k, int position) {
    if (value != null) {
      integers[k][position] = LongVector.toLong(value);
      return;
    }
    if (!hasNulls[k]) {
      hasNulls[k] = true;
      nulls[k] = new byte[capacity];
    }
    nulls[k][position] = 1;
  }

  private @Nullable Object copyRareObject(@Nullable Object value) {
    Object copy = snapshots.of(value);
    boolean borrowed = snapshots.takeBorrowed();
    bytes += borrowed ? 0 : ObjectSizes.of(copy);
    full |= borrowed || bytes > MAX_BATCH_BYTES;
    return copy;
  }
}
