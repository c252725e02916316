package dev.sieve.runtime.aggregate.exact;

/** An aggregate function that is worked out from a count and some sums. */
public enum Formula {
  SUM,
  AVG,
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP,
  COVAR_POP,
  COVAR_SAMP,
  REGR_SXX,
  REGR_SYY;

  /** Whether it needs a sum of squares or of products. */
  public boolean isQuadratic() {
    return this != SUM && this != AVG;
  }

  /** Whether it has a value, and not NULL, for this many rows. */
  public boolean isDefinedFor(long count) {
    return count > (isSample() ? 1 : 0);
  }

  boolean isRoot() {
    return this == STDDEV_POP || this == STDDEV_SAMP;
  }

  /** A quadratic formula is {@code (n Σxy - Σx Σy) / (n * divisor(n))}, or the root of that. */
  long divisor(long count) {
    if (this == REGR_SXX || this == REGR_SYY) {
      return 1;
    }
    return isSample() ? count - 1 : count;
  }

  private boolean isSample() {
    return this == VAR_SAMP || this == STDDEV_SAMP || this == COVAR_SAMP;
  }
}
