package dev.sieve.runtime.expr.function;

import com.google.common.math.LongMath;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ScaledColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.RoundingMode;

/** Kernels between times in milliseconds and finer ones, which are decimals of milliseconds. */
public final class TimeKernels {
  private static final int MICRO_SCALE = 3;
  private static final int NANO_SCALE = 6;

  private TimeKernels() {}

  /** Rounds down. Each loop divides by a constant, which the JIT turns into a multiplication. */
  public static Kernel.Partial toMillis(ValueType type) {
    return operands -> {
      DecimalVector times = operands.decimals(0);
      long[] values = times.unscaled();
      if (times.isWide() || (times.scale() != MICRO_SCALE && times.scale() != NANO_SCALE)) {
        return null;
      } else if (times.scale() == MICRO_SCALE) {
        for (int i = 0, count = operands.size(); i < count; i++) {
          values[i] = Math.floorDiv(values[i], 1_000);
        }
      } else {
        for (int i = 0, count = operands.size(); i < count; i++) {
          values[i] = Math.floorDiv(values[i], 1_000_000);
        }
      }
      return new LongColumn(type, values, operands.nulls());
    };
  }

  /** Rounds toward zero, as an interval is. */
  public static Kernel.Partial toInterval() {
    return DecimalKernels.toInteger(ValueType.LONG, RoundingMode.DOWN);
  }

  /** What each time has beyond its millisecond. */
  public static Kernel.Partial fraction() {
    return operands -> {
      DecimalVector times = operands.decimals(0);
      if (times.isWide() || times.scale() < 0 || times.scale() > NANO_SCALE) {
        return null;
      }
      long[] values = times.unscaled();
      long milli = LongMath.pow(10, times.scale());
      for (int i = 0, count = operands.size(); i < count; i++) {
        values[i] = Math.floorMod(values[i], milli);
      }
      return new ScaledColumn(values, times.scale(), operands.nulls());
    };
  }

  public static Kernel.Partial ofMillis(int scale) {
    long factor = LongMath.pow(10, scale);
    return operands -> {
      long[] values = operands.words(0);
      long overflow = 0;
      for (int i = 0, count = operands.size(); i < count; i++) {
        long product = values[i] * factor;
        overflow |= Math.multiplyHigh(values[i], factor) ^ (product >> 63);
        values[i] = product;
      }
      return overflow != 0 ? null : new ScaledColumn(values, scale, operands.nulls());
    };
  }
}
