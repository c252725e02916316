package dev.sieve.runtime.aggregate.exact;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A sum that cannot overflow. Integers add up in a {@code long} and doubles in a pair of doubles,
 * which has twice their digits. Whatever those cannot hold goes to a {@code BigDecimal}.
 */
public final class Total {
  /** Between these magnitudes, products and their sums neither overflow nor lose digits. */
  private static final double LEAST_ORDINARY = 1e-130;

  private static final double GREATEST_ORDINARY = 1e130;

  private long integer;

  /** Infinite or NaN only if a term was. */
  private double high;

  private double low;

  private @Nullable BigDecimal wide;

  /** Whether a sum of such numbers could overflow a pair of doubles. */
  public static boolean isHuge(double value) {
    double magnitude = Math.abs(value);
    return magnitude > GREATEST_ORDINARY && magnitude != Double.POSITIVE_INFINITY;
  }

  /** Whether a product of such numbers could overflow a pair of doubles, or vanish in it. */
  public static boolean isExtreme(double value) {
    return isHuge(value) || (Math.abs(value) < LEAST_ORDINARY && value != 0);
  }

  /** What the rounded {@code sum} of two doubles lacks, exactly. This is Knuth's TwoSum. */
  public static double roundingError(double a, double b, double sum) {
    double fromB = sum - a;
    return (a - (sum - fromB)) + (b - fromB);
  }

  /** Whether {@code sum}, computed as {@code a + b}, has wrapped around. */
  public static boolean wrapped(long a, long b, long sum) {
    return ((a ^ sum) & (b ^ sum)) < 0;
  }

  public void add(long value) {
    long sum = integer + value;
    if (wrapped(integer, value, sum)) {
      add(BigDecimal.valueOf(value));
    } else {
      integer = sum;
    }
  }

  public void add(double value) {
    if (isHuge(value)) {
      add(new BigDecimal(value));
    } else {
      addPair(value, 0);
    }
  }

  public void add(BigDecimal value) {
    wide = wide == null ? value : wide.add(value);
  }

  /** Adds a sum of ordinary doubles, or of their products, that is held as a pair. */
  public void addPair(double otherHigh, double otherLow) {
    double sum = high + otherHigh;
    low += roundingError(high, otherHigh, sum) + otherLow;
    high = sum;
  }

  public void addProduct(long a, long b) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) == product >> (Long.SIZE - 1)) {
      add(product);
    } else {
      add(BigDecimal.valueOf(a).multiply(BigDecimal.valueOf(b)));
    }
  }

  public void addProduct(double a, double b) {
    if ((isExtreme(a) || isExtreme(b)) && Double.isFinite(a) && Double.isFinite(b)) {
      add(new BigDecimal(a).multiply(new BigDecimal(b)));
    } else {
      double product = a * b;
      addPair(product, Math.fma(a, b, -product));
    }
  }

  /** The sum, if it {@linkplain #isFinite is finite}. */
  BigDecimal exact() {
    BigDecimal sum =
        wide == null
            ? BigDecimal.valueOf(integer)
            : integer == 0 ? wide : wide.add(BigDecimal.valueOf(integer));
    return high == 0 && low == 0 ? sum : sum.add(new BigDecimal(high)).add(new BigDecimal(low));
  }

  /** Whether all of the sum is in {@link #integer}. */
  boolean isLong() {
    return wide == null && high == 0 && low == 0;
  }

  /** Whether all of the sum is in {@link #high} and {@link #low}. */
  boolean isPair() {
    return wide == null && integer == 0;
  }

  long integer() {
    return integer;
  }

  double high() {
    return high;
  }

  double low() {
    return low;
  }

  boolean isFinite() {
    return Double.isFinite(high);
  }

  /** Whether no term can have been rounded. */
  boolean isExact() {
    return high == 0 && low == 0;
  }
}
