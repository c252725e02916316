package dev.sieve.runtime.aggregate.exact;

import com.google.common.math.BigIntegerMath;
import com.google.common.math.LongMath;
import dev.sieve.runtime.SieveException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * The type of a result.
 *
 * @param precision the digits of a DECIMAL
 * @param scale those of them after the point
 * @param maxPrecision the most digits that the type system allows a DECIMAL
 * @param rounding how a DECIMAL loses digits. An integer is cut toward zero, as in a division
 */
public record NumberType(
    Kind kind, int precision, int scale, int maxPrecision, RoundingMode rounding) {
  /** SQL's numeric types. */
  public enum Kind {
    TINYINT(Byte.SIZE - 1),
    SMALLINT(Short.SIZE - 1),
    INTEGER(Integer.SIZE - 1),
    BIGINT(Long.SIZE - 1),
    TINYINT_UNSIGNED(Byte.SIZE),
    SMALLINT_UNSIGNED(Short.SIZE),
    INTEGER_UNSIGNED(Integer.SIZE),
    BIGINT_UNSIGNED(Long.SIZE),
    DECIMAL(0),
    /** A Java field of class {@code BigDecimal}, which has no precision and no scale. */
    UNBOUNDED_DECIMAL(0),
    REAL(0),
    DOUBLE(0);

    /** The bits of an integer, without its sign. */
    private final int bits;

    Kind(int bits) {
      this.bits = bits;
    }

    public boolean isInteger() {
      return bits > 0;
    }

    public boolean isUnsigned() {
      return isInteger() && bits % Byte.SIZE == 0;
    }

    public boolean isApproximate() {
      return this == REAL || this == DOUBLE;
    }
  }

  /** The greatest magnitude that surely fits, as a {@code long} without the decimal point. */
  public long maxUnscaled() {
    if (kind.isInteger()) {
      return kind.bits >= Long.SIZE - 1 ? Long.MAX_VALUE : (1L << kind.bits) - 1;
    }
    return kind == Kind.DECIMAL ? LongMath.saturatedPow(10, precision) - 1 : Long.MAX_VALUE;
  }

  /**
   * A value in this type: a {@code Long}, a {@code Double} or a {@code BigDecimal}. The last also
   * stands for a BIGINT UNSIGNED. A DECIMAL keeps any digits beyond its scale, as Calcite's do.
   */
  Number fit(BigDecimal value, Formula formula) {
    if (kind.isApproximate()) {
      double number = kind == Kind.REAL ? value.floatValue() : value.doubleValue();
      if (Double.isInfinite(number)) {
        throw overflow(value, formula);
      }
      return number;
    }
    if (kind.isInteger()) {
      BigInteger whole = value.toBigInteger();
      if (whole.bitLength() > kind.bits || (kind.isUnsigned() && whole.signum() < 0)) {
        throw overflow(value, formula);
      }
      if (kind == Kind.BIGINT_UNSIGNED) {
        return new BigDecimal(whole);
      }
      return whole.longValue();
    }
    // A product may have more digits than its type says, and so may the sum or average of some.
    if (kind == Kind.DECIMAL
        && formula.isQuadratic()
        && value.signum() != 0
        && wholeDigits(value) > precision - scale) {
      throw overflow(value, formula);
    }
    return value;
  }

  /** A number that was worked out in floating point. It may be infinite if an argument was. */
  Number fit(double value, Formula formula) {
    if (Double.isFinite(value)) {
      return kind == Kind.DOUBLE
          ? (Number) value
          : quotient(new BigDecimal(value), BigDecimal.ONE, formula);
    }
    if (!kind.isApproximate()) {
      throw overflow(formula, String.valueOf(value), "DOUBLE");
    }
    return value;
  }

  Number quotient(BigDecimal dividend, BigDecimal divisor, Formula formula) {
    return fit(
        switch (kind) {
          case DECIMAL -> dividend.divide(divisor, scale, rounding);
          case UNBOUNDED_DECIMAL, REAL, DOUBLE -> dividend.divide(divisor, MathContext.DECIMAL128);
          default -> dividend.divide(divisor, 0, RoundingMode.DOWN);
        },
        formula);
  }

  /** The square root of a quotient. */
  Number root(BigDecimal dividend, BigDecimal divisor, Formula formula) {
    if (kind.isApproximate() || kind == Kind.UNBOUNDED_DECIMAL) {
      return fit(
          dividend.divide(divisor, MathContext.DECIMAL128).sqrt(MathContext.DECIMAL128), formula);
    }
    // One digit more than the type has, and another that says whether any follow, decide the
    // rounding.
    int digits = (kind == Kind.DECIMAL ? scale : 0) + 1;
    BigDecimal shifted = dividend.scaleByPowerOfTen(2 * digits);
    BigDecimal root =
        new BigDecimal(
            BigIntegerMath.sqrt(
                shifted.divide(divisor, 0, RoundingMode.DOWN).toBigInteger(), RoundingMode.DOWN));
    boolean exact = root.multiply(root).multiply(divisor).compareTo(shifted) == 0;
    BigDecimal marked = exact ? root : root.add(BigDecimal.valueOf(1, 1));
    return quotient(marked.scaleByPowerOfTen(-digits), BigDecimal.ONE, formula);
  }

  private SieveException overflow(BigDecimal value, Formula formula) {
    String shown =
        wholeDigits(value) > 40
            ? value.round(MathContext.DECIMAL32).toString()
            : value.toPlainString();
    int wanted = kind == Kind.DECIMAL ? scale : 0;
    String wider;
    if (Double.isInfinite(value.doubleValue())) {
      wider = null;
    } else if (kind.isInteger() && value.toBigInteger().bitLength() < Long.SIZE) {
      wider = "BIGINT";
    } else if (!kind.isApproximate() && wholeDigits(value) + wanted <= maxPrecision) {
      wider = "DECIMAL(" + maxPrecision + ", " + wanted + ")";
    } else {
      wider = "DOUBLE";
    }
    return overflow(formula, shown, wider);
  }

  private SieveException overflow(Formula formula, String value, @Nullable String wider) {
    String type =
        kind == Kind.DECIMAL
            ? "DECIMAL(" + precision + ", " + scale + ")"
            : kind.name().replace('_', ' ');
    String remedy =
        wider == null
            ? "No type is wide enough, so scale its argument down"
            : "Widen its argument with CAST(... AS " + wider + ")";
    return new SieveException(
        SieveException.Reason.NUMERIC_OVERFLOW,
        formula + " is " + value + ", which does not fit its type " + type + ". " + remedy);
  }

  private static int wholeDigits(BigDecimal value) {
    return value.precision() - value.scale();
  }
}
