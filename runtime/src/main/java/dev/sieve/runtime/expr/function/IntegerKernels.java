package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Kernels whose results are integers, dates or times. Like Calcite's, their arithmetic wraps round.
 */
public final class IntegerKernels {
  private IntegerKernels() {}

  public static Kernel add(ValueType type) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] += b[i];
      }
      return wrapped(type, a, operands);
    };
  }

  public static Kernel subtract(ValueType type) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] -= b[i];
      }
      return wrapped(type, a, operands);
    };
  }

  public static Kernel multiply(ValueType type) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      for (int i = 0, count = operands.size(); i < count; i++) {
        a[i] *= b[i];
      }
      return wrapped(type, a, operands);
    };
  }

  /** Any function of one integer. It may fail, and is not called for NULL. */
  public static Kernel unary(ValueType type, LongUnaryOperator function) {
    return operands -> {
      long[] a = operands.words(0);
      byte[] nulls = operands.nulls();
      for (int i = 0, count = operands.size(); i < count; i++) {
        if (nulls == null || nulls[i] == 0) {
          a[i] = function.applyAsLong(a[i]);
        }
      }
      return wrapped(type, a, operands);
    };
  }

  /** Any function of two integers. It may fail, and is not called for NULL. */
  public static Kernel binary(ValueType type, LongBinaryOperator function) {
    return operands -> {
      long[] a = operands.words(0);
      long[] b = operands.words(1);
      byte[] nulls = operands.nulls();
      for (int i = 0, count = operands.size(); i < count; i++) {
        if (nulls == null || nulls[i] == 0) {
          a[i] = function.applyAsLong(a[i], b[i]);
        }
      }
      return wrapped(type, a, operands);
    };
  }

  /** The cast of integers that all fit the type. */
  public static Kernel.Partial cast(ValueType type) {
    return operands -> ifAllFit(type, operands.words(0), operands);
  }

  /** The cast of an integer to a type that holds each of its values. */
  public static Kernel widen(ValueType type) {
    return operands -> new LongColumn(type, operands.words(0), operands.nulls());
  }

  /** A cast to NOT NULL, which in Calcite turns a NULL of a primitive type into zero. */
  public static Kernel zeroForNull(ValueType type) {
    return operands ->
        type.isFloatingPoint()
            ? new DoubleColumn(type, operands.words(0), null)
            : new LongColumn(type, operands.words(0), null);
  }

  static @Nullable Column ifAllFit(ValueType type, long[] values, Operands operands) {
    return magnitude(values, operands.size()) < bits(type)
        ? new LongColumn(type, values, operands.nulls())
        : null;
  }

  /** The bits that the largest of these numbers takes, without its sign. */
  static int magnitude(long[] values, int count) {
    long all = 0;
    for (int i = 0; i < count; i++) {
      all |= values[i] ^ (values[i] >> 63);
    }
    return Long.SIZE - Long.numberOfLeadingZeros(all);
  }

  private static Column wrapped(ValueType type, long[] values, Operands operands) {
    int unused = Long.SIZE - bits(type);
    for (int i = 0, count = unused == 0 ? 0 : operands.size(); i < count; i++) {
      values[i] = values[i] << unused >> unused;
    }
    return new LongColumn(type, values, operands.nulls());
  }

  private static int bits(ValueType type) {
    return switch (type) {
      case BYTE -> Byte.SIZE;
      case SHORT -> Short.SIZE;
      case INT -> Integer.SIZE;
      default -> Long.SIZE;
    };
  }
}
