package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.vector.LongVector;

/** Booleans, a bit each. */
final class BooleanColumn extends SliceColumn {
  private final Bitmap bits;

  BooleanColumn(Slice slice) {
    super(slice);
    this.bits = new Bitmap(slice.buffers().get(0), slice.first(), slice.count());
  }

  @Override
  Object value(int row) {
    return bits.get(row) != 0;
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    long[] values = into.values();
    for (int i = 0; i < count; i++) {
      values[i] = bits.get(rows[i]);
    }
    markNulls(rows, count, into);
  }
}
