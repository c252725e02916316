package dev.sieve.runtime.vector;

import java.util.Arrays;

/**
 * The selected values of one column in a typed array, by position. It belongs to one stream, which
 * reuses it.
 */
public abstract sealed class Vector permits LongVector, DecimalVector, ObjectVector, BytesVector {
  private byte[] nulls = new byte[0];
  private boolean hasNulls;
  private int size;

  /** Replaces the keys by those of the selected rows. */
  public final void read(Column column, int[] rows, int count) {
    if (nulls.length < count) {
      nulls = new byte[count];
      allocate(count);
    } else if (hasNulls) {
      Arrays.fill(nulls, 0, size, (byte) 0);
    }
    hasNulls = false;
    size = count;
    fill(column, rows, count);
  }

  public final void read(Batch batch, int column) {
    read(batch.column(column), batch.rows(), batch.size());
  }

  public final int size() {
    return size;
  }

  /** False only if no key is NULL. */
  public final boolean hasNulls() {
    return hasNulls;
  }

  /** 1 for each NULL key and 0 for the rest. A NULL key's value is arbitrary, but safe to test. */
  public final byte[] nulls() {
    return nulls;
  }

  public final void setNull(int position) {
    nulls[position] = 1;
    hasNulls = true;
  }

  /** The NULL flags, for a column to write in bulk. */
  public final byte[] writeNulls() {
    hasNulls = true;
    return nulls;
  }

  abstract void allocate(int capacity);

  abstract void fill(Column column, int[] rows, int count);
}
