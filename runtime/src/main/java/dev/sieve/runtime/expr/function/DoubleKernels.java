package dev.sieve.runtime.expr.function;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.DoubleUnaryOperator;

/**
 * Kernels on REAL and DOUBLE. Arithmetic on REAL is done in doubles and then rounded, which gives
 * the same results.
 */
public final class DoubleKernels {
  /**
   * An integer of this many bits is a double, so dividing it by a power of ten rounds only once.
   */
  private static final int EXACT_BITS = 51;

  private DoubleKernels() {}

  public static Kernel add(ValueType type) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = doubleToRawLongBits(longBitsToDouble(a[i]) + longBitsToDouble(b[i]));
      }
      return rounded(type, a, operands);
    };
  }

  public static Kernel subtract(ValueType type) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = doubleToRawLongBits(longBitsToDouble(a[i]) - longBitsToDouble(b[i]));
      }
      return rounded(type, a, operands);
    };
  }

  public static Kernel multiply(ValueType type) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = doubleToRawLongBits(longBitsToDouble(a[i]) * longBitsToDouble(b[i]));
      }
      return rounded(type, a, operands);
    };
  }

  public static Kernel divide(ValueType type) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = doubleToRawLongBits(longBitsToDouble(a[i]) / longBitsToDouble(b[i]));
      }
      return rounded(type, a, operands);
    };
  }

  /** Any function of one number that raises no error. */
  public static Kernel unary(ValueType type, DoubleUnaryOperator function) {
    return operands -> {
      long[] a = operands.words(0);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = doubleToRawLongBits(function.applyAsDouble(longBitsToDouble(a[i])));
      }
      return rounded(type, a, operands);
    };
  }

  /** Any function of one DOUBLE. It may fail, and is not called for NULL. */
  public static Kernel partial(DoubleUnaryOperator function) {
    return operands -> {
      long[] a = operands.words(0);
      byte[] nulls = operands.nulls();
      for (int i = 0, count = operands.size(); i < count; i++) {
        if (nulls == null || nulls[i] == 0) {
          a[i] = doubleToRawLongBits(function.applyAsDouble(longBitsToDouble(a[i])));
        }
      }
      return new DoubleColumn(ValueType.DOUBLE, a, nulls);
    };
  }

  /** Integers as DOUBLE. */
  public static Kernel ofIntegers() {
    return operands -> {
      long[] a = operands.words(0);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = doubleToRawLongBits((double) a[i]);
      }
      return new DoubleColumn(ValueType.DOUBLE, a, operands.nulls());
    };
  }

  /** Decimals as DOUBLE. */
  public static Kernel.Partial ofDecimals() {
    return operands -> {
      DecimalVector decimals = operands.decimals(0);
      long[] a = decimals.unscaled();
      if (decimals.isWide()
          || decimals.scale() < 0
          || decimals.scale() > DecimalVector.NARROW_DIGITS
          || IntegerKernels.magnitude(a, operands.size()) > EXACT_BITS) {
        return null;
      }
      double divisor = (double) DecimalKernels.powerOfTen(decimals.scale());
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] = doubleToRawLongBits((double) a[i] / divisor);
      }
      return new DoubleColumn(ValueType.DOUBLE, a, operands.nulls());
    };
  }

  private static Column rounded(ValueType type, long[] bits, Operands operands) {
    for (int i = 0, count = type == ValueType.FLOAT ? operands.size() : 0; i < count; i++) {
      bits[i] = doubleToRawLongBits((float) longBitsToDouble(bits[i]));
    }
    return new DoubleColumn(type, bits, operands.nulls());
  }
}
