package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ValueColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Divides decimals as {@code BigDecimal.divide(divisor, MathContext.DECIMAL64)} does, to 16 digits,
 * in 64-bit arithmetic. An exact quotient has no more zeros than it needs, so the results of a
 * batch differ in scale, and are boxed.
 *
 * <p>A division of doubles is within a few units of the quotient. The remainder of that guess is
 * small, so it comes out right although the products in it overflow, and it corrects the guess.
 */
public final class DecimalDivision {
  private static final int DIGITS = MathContext.DECIMAL64.getPrecision();
  private static final long LEAST = DecimalKernels.powerOfTen(DIGITS - 1);
  private static final long LIMIT = DecimalKernels.powerOfTen(DIGITS);

  /** Such a number is a double, and has fewer digits than a quotient. */
  private static final int MAX_BITS = 49;

  /** The powers of ten as doubles, and modulo 2^64. */
  private static final double[] POWERS =
      IntStream.range(0, 2 * DIGITS)
          .mapToDouble(k -> BigInteger.TEN.pow(k).doubleValue())
          .toArray();

  private static final long[] WRAPPED_POWERS =
      IntStream.range(0, 2 * DIGITS).mapToLong(k -> BigInteger.TEN.pow(k).longValue()).toArray();

  private DecimalDivision() {}

  public static Kernel.Partial kernel() {
    return operands -> {
      DecimalVector left = operands.decimals(0);
      DecimalVector right = operands.decimals(1);
      long[] a = left.unscaled();
      long[] b = right.unscaled();
      int count = operands.size();
      if (left.isWide()
          || right.isWide()
          || Math.max(IntegerKernels.magnitude(a, count), IntegerKernels.magnitude(b, count))
              > MAX_BITS) {
        return null;
      }
      byte[] nulls = operands.nulls();
      @Nullable Object[] quotients = new Object[count];
      for (int i = 0; i < count; i++) {
        if (nulls == null || nulls[i] == 0) {
          if (b[i] == 0) {
            return null;
          }
          quotients[i] = divide(a[i], b[i], left.scale() - right.scale());
        }
      }
      return new ValueColumn(quotients);
    };
  }

  /** The quotient of two unscaled values, whose scales differ by {@code scale}. */
  static BigDecimal divide(long dividend, long divisor, int scale) {
    if (dividend == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    long a = Math.abs(dividend);
    long b = Math.abs(divisor);
    double ratio = (double) a / (double) b;
    // 1233 / 4096 is log10(2). This finds the power of ten that gives 16 digits, or the next one.
    int shift = DIGITS - 1 - ((Math.getExponent(ratio) * 1233) >> 12);
    shift -= ratio * POWERS[shift] >= (double) LIMIT ? 1 : 0;
    long quotient;
    long remainder;
    while (true) {
      long guess = (long) (ratio * POWERS[shift]);
      long error = a * WRAPPED_POWERS[shift] - guess * b;
      // Both are exact as doubles, and dividing those takes a fraction of the time.
      long correction = (long) Math.floor((double) error / (double) b);
      quotient = guess + correction;
      remainder = error - correction * b;
      if (quotient >= LEAST && quotient < LIMIT) {
        break;
      }
      shift += quotient < LEAST ? 1 : -1;
    }
    if (remainder == 0) {
      // The divisors are constants, which the JIT turns into multiplications.
      if (shift >= 8 && quotient % 100_000_000 == 0) {
        quotient /= 100_000_000;
        shift -= 8;
      }
      if (shift >= 4 && quotient % 10_000 == 0) {
        quotient /= 10_000;
        shift -= 4;
      }
      for (int zeros = 0; zeros < 3 && shift > 0 && quotient % 10 == 0; zeros++) {
        quotient /= 10;
        shift--;
      }
    } else {
      // Half goes to the even neighbour. A quotient of such small numbers never rounds up to 10^16.
      quotient += (b - 2 * remainder - (quotient & 1)) >>> 63;
    }
    return BigDecimal.valueOf((dividend ^ divisor) < 0 ? -quotient : quotient, scale + shift);
  }
}
