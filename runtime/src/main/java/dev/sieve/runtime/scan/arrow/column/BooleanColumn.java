package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;

/** Booleans, a bit each. */
final class BooleanColumn extends SliceColumn {
  private final PackedBits bits;

  BooleanColumn(Slice slice) {
    super(slice);
    this.bits = new PackedBits(slice.buffers().get(0), slice.first(), slice.count());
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

  @Override
  public ValueType type() {
    return ValueType.BOOLEAN;
  }
}
