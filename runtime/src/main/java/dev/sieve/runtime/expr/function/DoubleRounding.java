package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.vector.ScaledColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;

/**
 * Kernels that round a DOUBLE to some places. Calcite rounds the number's shortest decimal
 * spelling. That can only matter close to where the result changes, so only such numbers are spelt.
 */
public final class DoubleRounding {
  private static final int MAX_PLACES = 15;

  /** Below this, a scaled number is far nearer than the margin to its scaled spelling. */
  private static final double LIMIT = 0x1p40;

  private static final double MARGIN = 0.001;

  private DoubleRounding() {}

  /** ROUND or TRUNCATE, which leaves large numbers and odd places to Calcite's function. */
  public static Kernel round(int places, RoundingMode mode, DoubleUnaryOperator calcite) {
    if (!takes(places, mode)) {
      return DoubleKernels.partial(calcite);
    }
    double factor = (double) DecimalKernels.powerOfTen(places);
    return DoubleKernels.partial(
        value ->
            Math.abs(value * factor) < LIMIT
                ? (double) unscaled(value, places, factor, mode) / factor
                : calcite.applyAsDouble(value));
  }

  /** The cast to a DECIMAL, of numbers that all fit it. */
  public static Kernel.Partial toDecimal(int precision, int scale, RoundingMode mode) {
    return operands -> {
      long[] values = operands.words(0);
      int digits = Math.min(precision, MAX_PLACES);
      return unscale(values, operands.size(), scale, mode, DecimalKernels.powerOfTen(digits))
          ? new ScaledColumn(values, scale, operands.nulls())
          : null;
    };
  }

  /** The cast to an integer, of numbers that all fit it. */
  public static Kernel.Partial toInteger(ValueType type, RoundingMode mode) {
    // Calcite heeds the mode only for a BIGINT.
    RoundingMode used = type == ValueType.LONG ? mode : RoundingMode.DOWN;
    return operands -> {
      long[] values = operands.words(0);
      return unscale(values, operands.size(), 0, used, Long.MAX_VALUE)
          ? IntegerKernels.ifAllFit(type, values, operands)
          : null;
    };
  }

  /** Turns doubles into unscaled decimals, and returns whether all are below a bound. */
  private static boolean unscale(
      long[] values, int count, int places, RoundingMode mode, long bound) {
    if (!takes(places, mode)) {
      return false;
    }
    double factor = (double) DecimalKernels.powerOfTen(places);
    for (int i = 0; i < count; i++) {
      double value = Double.longBitsToDouble(values[i]);
      values[i] = Math.abs(value * factor) < LIMIT ? unscaled(value, places, factor, mode) : bound;
      if (Math.abs(values[i]) >= bound) {
        return false;
      }
    }
    return true;
  }

  private static boolean takes(int places, RoundingMode mode) {
    return places >= 0
        && places <= MAX_PLACES
        && (mode == RoundingMode.DOWN || mode == RoundingMode.HALF_UP);
  }

  private static long unscaled(double value, int places, double factor, RoundingMode mode) {
    double scaled = value * factor;
    double nearest = Math.rint(scaled);
    double distance = Math.abs(scaled - nearest);
    if (mode == RoundingMode.DOWN && distance > MARGIN) {
      return (long) scaled;
    }
    // A double that a short numeral stands for is spelt as that numeral.
    return (mode == RoundingMode.DOWN ? nearest / factor == value : distance < 0.5 - MARGIN)
        ? (long) nearest
        : BigDecimal.valueOf(value).setScale(places, mode).unscaledValue().longValue();
  }
}
