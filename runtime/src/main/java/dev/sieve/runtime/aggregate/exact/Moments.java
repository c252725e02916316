package dev.sieve.runtime.aggregate.exact;

import java.math.BigDecimal;
import java.math.MathContext;

/** Works out a {@link Formula} from a count and its totals, and rounds once, at the end. */
public final class Moments {
  /**
   * A pair of doubles has about 106 bits. A difference of two that is smaller than this share of
   * them, for each term, is only their rounding, and stands for zero.
   */
  private static final double NOISE = 0x1p-102;

  private Moments() {}

  /** SUM or AVG of at least one value. */
  public static Number linear(Formula formula, NumberType type, long count, Total sum) {
    long divisor = formula == Formula.SUM ? 1 : count;
    if (!sum.isFinite()) {
      return type.fit(sum.high(), formula);
    }
    if (type.kind().isApproximate() && sum.isPair()) {
      return type.fit(quotient(sum.high(), sum.low(), divisor), formula);
    }
    if (type.kind().isInteger() && !type.kind().isUnsigned() && sum.isLong()) {
      long quotient = sum.integer() / divisor;
      if (quotient <= type.maxUnscaled() && quotient >= -type.maxUnscaled()) {
        return quotient;
      }
    }
    return formula == Formula.SUM
        ? type.fit(sum.exact(), formula)
        : type.quotient(sum.exact(), BigDecimal.valueOf(count), formula);
  }

  /**
   * A variance or the like, of a count for which it {@linkplain Formula#isDefinedFor is defined}.
   */
  public static Number quadratic(
      Formula formula, NumberType type, long count, Total x, Total y, Total products) {
    Number scatter = scatter(count, x, y, products);
    if (!(scatter instanceof BigDecimal exact)) {
      double value = scatter.doubleValue() / count / formula.divisor(count);
      return type.fit(formula.isRoot() ? Math.sqrt(Math.max(value, 0)) : value, formula);
    }
    BigDecimal divisor =
        BigDecimal.valueOf(count).multiply(BigDecimal.valueOf(formula.divisor(count)));
    return formula.isRoot()
        ? type.root(exact.max(BigDecimal.ZERO), divisor, formula)
        : type.quotient(exact, divisor, formula);
  }

  /** {@code n Σxy - Σx Σy}: a {@code Double} if pairs hold the totals, or a {@code BigDecimal}. */
  public static Number scatter(long count, Total x, Total y, Total products) {
    if (!products.isFinite() || !x.isFinite() || !y.isFinite()) {
      return Double.NaN;
    } else if (x.isPair() && y.isPair() && products.isPair()) {
      return scatterOfPairs(count, x, y, products);
    }
    BigDecimal n = BigDecimal.valueOf(count);
    BigDecimal scatter = n.multiply(products.exact()).subtract(x.exact().multiply(y.exact()));
    if (x.isExact() && y.isExact()) {
      return scatter;
    }
    BigDecimal noise =
        n.pow(2).multiply(products.exact().abs()).multiply(BigDecimal.valueOf(NOISE));
    return scatter.abs().compareTo(noise) <= 0 ? BigDecimal.ZERO : scatter;
  }

  /** The average of at least one value, as a {@code double}. */
  public static double mean(long count, Total sum) {
    if (!sum.isFinite()) {
      return sum.high();
    }
    return sum.isPair()
        ? quotient(sum.high(), sum.low(), count)
        : sum.exact().divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
  }

  /** A pair of doubles divided by a count. */
  public static double quotient(double high, double low, long count) {
    double sum = high + low;
    if (count == 1) {
      return sum;
    }
    double estimate = sum / count;
    return estimate + (Math.fma(-estimate, (double) count, high) + low) / count;
  }

  /** The scatter, with the digits of pairs until the two have cancelled. */
  private static double scatterOfPairs(long count, Total x, Total y, Total products) {
    double n = (double) count;
    double left = n * products.high();
    double leftRest = Math.fma(n, products.high(), -left) + n * products.low();
    double right = x.high() * y.high();
    double rightRest =
        Math.fma(x.high(), y.high(), -right) + x.high() * y.low() + x.low() * (y.high() + y.low());
    double difference = (left - right) + (leftRest - rightRest);
    return Math.abs(difference) <= Math.abs(left) * NOISE * n ? 0 : difference;
  }
}
