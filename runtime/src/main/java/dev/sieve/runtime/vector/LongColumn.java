package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/** Integers, booleans, dates and times in an array. */
public final class LongColumn extends ArrayColumn {
  private final ValueType type;
  private final long[] values;

  /** {@code nulls} has 1 for each NULL, and may be null if there is none. */
  public LongColumn(ValueType type, long[] values, byte @Nullable [] nulls) {
    super(nulls);
    this.type = type;
    this.values = values;
  }

  @Override
  Object value(int row) {
    return type.box(values[row]);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    gather(values, rows, count, into.values());
    markNulls(rows, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    long[] bits = into.values();
    for (int i = 0; i < count; i++) {
      bits[i] = Double.doubleToRawLongBits((double) values[rows[i]]);
    }
    markNulls(rows, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    gather(values, rows, count, into.unscaled());
    markNulls(rows, count, into);
  }

  @Override
  public ValueType type() {
    return type;
  }
}
