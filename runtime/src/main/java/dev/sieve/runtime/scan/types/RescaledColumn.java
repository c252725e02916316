package dev.sieve.runtime.scan.types;

import com.google.common.math.LongMath;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.UnaryOperator;

/** The integers or decimals of another column, as decimals of a scale that holds them. */
final class RescaledColumn extends BoxedColumn {
  private final int impliedScale;
  private final int scale;

  /** The other column's numbers lack {@code impliedScale} digits after the point. */
  RescaledColumn(Column base, int impliedScale, int scale, UnaryOperator<Object> convert) {
    super(base, convert);
    this.impliedScale = impliedScale;
    this.scale = scale;
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    base.readDecimals(rows, count, into);
    if (!into.isWide() && multiply(into.unscaled(), count, scale - impliedScale - into.scale())) {
      into.setScale(scale);
    } else {
      into.read(new BoxedColumn(this, UnaryOperator.identity()), rows, count);
    }
  }

  @Override
  public ValueType type() {
    return ValueType.DECIMAL;
  }

  /** Appends zeros to each value, and returns whether they all fit. */
  private static boolean multiply(long[] values, int count, int zeros) {
    if (zeros <= 0 || zeros > DecimalVector.NARROW_DIGITS) {
      return zeros == 0;
    }
    long factor = LongMath.pow(10, zeros);
    long high = 0;
    for (int i = 0; i < count; i++) {
      long product = values[i] * factor;
      high |= Math.multiplyHigh(values[i], factor) ^ (product >> 63);
      values[i] = product;
    }
    return high == 0;
  }
}
