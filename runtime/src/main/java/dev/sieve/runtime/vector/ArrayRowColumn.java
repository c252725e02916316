package dev.sieve.runtime.vector;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** One field of rows that are {@code Object[]}s. */
public final class ArrayRowColumn extends Column {
  private final @Nullable Object[] records;
  private final int field;

  private final boolean heldByHost;

  public ArrayRowColumn(@Nullable Object[] records, int field) {
    this(records, field, false);
  }

  public ArrayRowColumn(@Nullable Object[] records, int field, boolean heldByHost) {
    this.heldByHost = heldByHost;
    this.records = records;
    this.field = field;
  }

  @Override
  public @Nullable Object get(int row) {
    return ((Object[]) requireNonNull(records[row]))[field];
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    // This loop waits for memory. The shorter it is, the more rows are on their way at once.
    @Nullable Object[] from = records;
    int index = field;
    long[] values = into.values();
    for (int i = 0; i < count; i++) {
      Object value = ((Object[]) requireNonNull(from[rows[i]]))[index];
      if (value instanceof Integer integer) {
        values[i] = integer;
      } else if (value instanceof Long bigint) {
        values[i] = bigint;
      } else {
        into.setInteger(i, value);
      }
    }
  }

  @Override
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    for (int i = 0; i < count; i++) {
      into[offset + i] = get(rows[i]);
    }
  }

  @Override
  public boolean isHeldByHost() {
    return heldByHost;
  }
}
