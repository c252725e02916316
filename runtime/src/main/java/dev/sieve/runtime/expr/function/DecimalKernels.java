package dev.sieve.runtime.expr.function;

import com.google.common.math.LongMath;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ScaledColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.RoundingMode;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Kernels on decimals that fit 64 bits, with the scales that {@link BigDecimal} gives its results.
 * Each looks at the sizes of its operands once for a batch, and declines if a result may not fit.
 */
public final class DecimalKernels {
  /**
   * Two numbers of this many bits have a sum that fits a long, and so does the product of two that
   * have as many together.
   */
  private static final int SAFE_BITS = Long.SIZE - 3;

  private DecimalKernels() {}

  public static Kernel.Partial add() {
    return operands -> sum(operands, 1);
  }

  public static Kernel.Partial subtract() {
    return operands -> sum(operands, -1);
  }

  public static Kernel.Partial multiply() {
    return operands -> {
      DecimalVector left = operands.decimals(0);
      DecimalVector right = operands.decimals(1);
      if (left.isWide() || right.isWide()) {
        return null;
      }
      long[] a = left.unscaled();
      long[] b = right.unscaled();
      long allOfA = 0;
      long allOfB = 0;
      for (int i = 0, count = operands.size(); i < count; i++) {
        allOfA |= a[i] ^ (a[i] >> 63);
        allOfB |= b[i] ^ (b[i] >> 63);
        a[i] *= b[i];
      }
      return bits(allOfA) + bits(allOfB) > SAFE_BITS
          ? null
          : new ScaledColumn(a, left.scale() + right.scale(), operands.nulls());
    };
  }

  /** A function such as ABS, which keeps the scale and adds no digit. */
  public static Kernel.Partial unary(LongUnaryOperator function) {
    return operands -> {
      DecimalVector decimals = operands.decimals(0);
      long[] a = decimals.unscaled();
      if (decimals.isWide() || IntegerKernels.magnitude(a, operands.size()) > SAFE_BITS) {
        return null;
      }
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = function.applyAsLong(a[i]);
      }
      return new ScaledColumn(a, decimals.scale(), operands.nulls());
    };
  }

  /** Integers as decimals of scale 0. */
  public static Kernel ofIntegers() {
    return operands -> new ScaledColumn(operands.words(0), 0, operands.nulls());
  }

  /** Rounds to a scale, if each result then has at most this many digits. */
  public static Kernel.Partial round(int precision, int scale, RoundingMode mode) {
    long limit =
        precision > DecimalVector.NARROW_DIGITS ? Long.MAX_VALUE : powerOfTen(precision) - 1;
    return operands -> {
      DecimalVector decimals = operands.decimals(0);
      if (!rescale(decimals, scale, mode)) {
        return null;
      }
      long[] a = decimals.unscaled();
      long excess = 0;
      for (int i = 0, count = operands.size(); i < count; i++) {
        excess |= limit - Math.abs(a[i]);
      }
      return excess < 0 ? null : new ScaledColumn(a, scale, operands.nulls());
    };
  }

  /** Rounds to integers, if each then fits the type. */
  public static Kernel.Partial toInteger(ValueType type, RoundingMode mode) {
    return operands -> {
      DecimalVector decimals = operands.decimals(0);
      return rescale(decimals, 0, mode)
          ? IntegerKernels.ifAllFit(type, decimals.unscaled(), operands)
          : null;
    };
  }

  /** Gives a vector's values another scale, and returns false if they do not fit it. */
  public static boolean rescale(DecimalVector decimals, int scale, RoundingMode mode) {
    int shift = scale - decimals.scale();
    if (decimals.isWide()
        || Math.abs(shift) > DecimalVector.NARROW_DIGITS
        || (shift < 0 && mode == RoundingMode.UNNECESSARY)) {
      return false;
    }
    long[] a = decimals.unscaled();
    int count = decimals.size();
    long factor = powerOfTen(Math.abs(shift));
    if (shift > 0) {
      if (IntegerKernels.magnitude(a, count) + bits(factor) > SAFE_BITS) {
        return false;
      }
      for (int i = 0; i < count; i++) {
        a[i] *= factor;
      }
    } else if (shift < 0) {
      for (int i = 0; i < count; i++) {
        a[i] = mode == RoundingMode.DOWN ? a[i] / factor : LongMath.divide(a[i], factor, mode);
      }
    }
    decimals.setScale(scale);
    return true;
  }

  private static @Nullable Column sum(Operands operands, int sign) {
    DecimalVector left = operands.decimals(0);
    DecimalVector right = operands.decimals(1);
    int scale = Math.max(left.scale(), right.scale());
    if (left.isWide()
        || right.isWide()
        || Math.abs(left.scale() - right.scale()) > DecimalVector.NARROW_DIGITS) {
      return null;
    }
    long[] a = left.unscaled();
    long[] b = right.unscaled();
    long timesA = powerOfTen(scale - left.scale());
    long timesB = sign * powerOfTen(scale - right.scale());
    long allOfA = 0;
    long allOfB = 0;
    for (int i = 0, count = operands.size(); i < count; i++) {
      allOfA |= a[i] ^ (a[i] >> 63);
      allOfB |= b[i] ^ (b[i] >> 63);
      a[i] = a[i] * timesA + b[i] * timesB;
    }
    return Math.max(bits(allOfA) + bits(timesA), bits(allOfB) + bits(Math.abs(timesB))) > SAFE_BITS
        ? null
        : new ScaledColumn(a, scale, operands.nulls());
  }

  static long powerOfTen(int exponent) {
    return LongMath.pow(10, exponent);
  }

  private static int bits(long magnitude) {
    return Long.SIZE - Long.numberOfLeadingZeros(magnitude);
  }
}
