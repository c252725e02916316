package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/** A column of boxed values in an array. */
public final class ValueColumn extends Column {
  private final @Nullable Object[] values;

  private final long maxBytes;

  public ValueColumn(@Nullable Object[] values) {
    this(values, UNKNOWN_BYTES);
  }

  /** For values of which none is known to take more than {@code maxBytes}. */
  public ValueColumn(@Nullable Object[] values, long maxBytes) {
    this.maxBytes = maxBytes;
    this.values = values;
  }

  @Override
  public @Nullable Object get(int row) {
    return values[row];
  }

  @Override
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    if (rows == Batch.ALL) {
      System.arraycopy(values, 0, into, offset, count);
    } else {
      for (int i = 0; i < count; i++) {
        into[offset + i] = values[rows[i]];
      }
    }
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    for (int i = 0; i < count; i++) {
      into.setInteger(i, values[rows[i]]);
    }
  }

  @Override
  public long maxBytes() {
    return maxBytes;
  }
}
