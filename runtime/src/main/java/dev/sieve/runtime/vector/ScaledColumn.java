package dev.sieve.runtime.vector;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Decimals of one scale in an array, as their unscaled values. */
public final class ScaledColumn extends ArrayColumn {
  private final long[] unscaled;
  private final int scale;

  /** {@code nulls} has 1 for each NULL, and may be null if there is none. */
  public ScaledColumn(long[] unscaled, int scale, byte @Nullable [] nulls) {
    super(nulls);
    this.unscaled = unscaled;
    this.scale = scale;
  }

  @Override
  Object value(int row) {
    return BigDecimal.valueOf(unscaled[row], scale);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    gather(unscaled, rows, count, into.unscaled());
    into.setScale(scale);
    markNulls(rows, count, into);
  }

  @Override
  public ValueType type() {
    return ValueType.DECIMAL;
  }
}
