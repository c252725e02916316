package dev.sieve.runtime.vector;

import com.google.common.math.LongMath;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Exact numbers. They are <em>narrow</em>, unscaled longs with one scale, if that holds each value
 * with its own scale. Otherwise they are <em>wide</em>: Calcite lets the values of one column
 * differ in scale, and a result may have any number of digits.
 */
public final class DecimalVector extends Vector {
  /** Any number of this many digits fits a long. */
  public static final int NARROW_DIGITS = 18;

  private long[] unscaled = new long[0];
  private int scale;
  private @Nullable BigDecimal @Nullable [] wide;

  public boolean isWide() {
    return wide != null;
  }

  /** The narrow values. A column that writes them also calls {@link #setScale}. */
  public long[] unscaled() {
    return unscaled;
  }

  public int scale() {
    return scale;
  }

  public void setScale(int newScale) {
    scale = newScale;
  }

  /** Gives narrow values more places, if all then fit. */
  public void widenScale(int newScale) {
    if (wide != null || newScale - scale > NARROW_DIGITS) {
      return;
    }
    long factor = LongMath.pow(10, newScale - scale);
    long all = 0;
    for (int i = 0; i < size(); i++) {
      all |= unscaled[i] ^ (unscaled[i] >> 63);
    }
    if (all < Long.MAX_VALUE / factor) {
      for (int i = 0; i < size(); i++) {
        unscaled[i] *= factor;
      }
      scale = newScale;
    }
  }

  /** The value at a position, in either form. */
  public @Nullable BigDecimal get(int position) {
    if (nulls()[position] != 0) {
      return null;
    }
    return wide == null ? BigDecimal.valueOf(unscaled[position], scale) : wide[position];
  }

  /** Sets all values from boxed numbers of any class, in the narrow form if it holds them. */
  public void setValues(@Nullable Object[] values, int count) {
    boolean scaled = false;
    for (int i = 0; i < count; i++) {
      Object value = values[i];
      if (value == null) {
        setNull(i);
        unscaled[i] = 0;
        continue;
      }
      BigDecimal decimal = toDecimal(value);
      if (!scaled) {
        scale = decimal.scale();
        scaled = true;
      }
      if (decimal.scale() != scale || decimal.precision() > NARROW_DIGITS) {
        setWide(values, count);
        return;
      }
      unscaled[i] = decimal.scaleByPowerOfTen(scale).longValue();
    }
  }

  /** The exact value of a boxed number or numeral. */
  public static BigDecimal toDecimal(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    return value instanceof Integer || value instanceof Long
        ? BigDecimal.valueOf(((Number) value).longValue())
        : new BigDecimal(value.toString());
  }

  private void setWide(@Nullable Object[] values, int count) {
    @Nullable BigDecimal[] decimals = new BigDecimal[count];
    for (int i = 0; i < count; i++) {
      Object value = values[i];
      if (value == null) {
        setNull(i);
      } else {
        decimals[i] = toDecimal(value);
      }
    }
    wide = decimals;
  }

  @Override
  void allocate(int capacity) {
    unscaled = new long[capacity];
  }

  @Override
  void fill(Column column, int[] rows, int count) {
    wide = null;
    scale = 0;
    column.readDecimals(rows, count, this);
  }
}
