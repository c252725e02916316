package dev.sieve.runtime.aggregate.exact;

import java.math.BigDecimal;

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
    if (!products.isFinite()) {
      return type.fit(Double.NaN, formula);
    }
    if (x.isPair() && y.isPair() && products.isPair()) {
      double value = scatter(count, x, y, products) / count / formula.divisor(count);
      return type.fit(formula.isRoot() ? Math.sqrt(Math.max(value, 0)) : value, formula);
    }
    BigDecimal n = BigDecimal.valueOf(count);
    BigDecimal scatter = n.multiply(products.exact()).subtract(x.exact().multiply(y.exact()));
    BigDecimal divisor = n.multiply(BigDecimal.valueOf(formula.divisor(count)));
    if (!x.isExact()
        && scatter
                .abs()
                .compareTo(
                    n.multiply(n)
                        .multiply(products.exact().abs())
                        .multiply(BigDecimal.valueOf(NOISE)))
            <= 0) {
      scatter = BigDecimal.ZERO;
    }
    return formula.isRoot()
        ? type.root(scatter.max(BigDecimal.ZERO), divisor, formula)
        : type.quotient(scatter, divisor, formula);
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

  /** {@code n Σxy - Σx Σy}, with the digits of pairs until the two have cancelled. */
  private static double scatter(long count, Total x, Total y, Total products) {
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
