package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/** REAL or DOUBLE values in an array, as the raw bits of a {@code double}. */
public final class DoubleColumn extends ArrayColumn {
  private final ValueType type;
  private final long[] bits;

  /** {@code nulls} has 1 for each NULL, and may be null if there is none. */
  public DoubleColumn(ValueType type, long[] bits, byte @Nullable [] nulls) {
    super(nulls);
    this.type = type;
    this.bits = bits;
  }

  @Override
  Object value(int row) {
    return type.box(bits[row]);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    gather(bits, rows, count, into.values());
    markNulls(rows, count, into);
  }

  @Override
  public ValueType type() {
    return type;
  }
}
