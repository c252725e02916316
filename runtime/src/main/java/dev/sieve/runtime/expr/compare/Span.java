package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.Truth;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;

/** The longs from {@code min} to {@code max}, which any number of limits come down to. */
record Span(long min, long max) {
  static final Span ALL = new Span(Long.MIN_VALUE, Long.MAX_VALUE);
  static final Span NONE = new Span(Long.MAX_VALUE, Long.MIN_VALUE);

  /** Those of them for which {@code key <comparison> value} holds. */
  Span limited(ComparisonOperator comparison, BigDecimal value) {
    BigDecimal floor = value.setScale(0, RoundingMode.FLOOR);
    BigDecimal ceiling = value.setScale(0, RoundingMode.CEILING);
    boolean closed = comparison.truth(0) == Truth.TRUE;
    BigDecimal low = BigDecimal.valueOf(min);
    BigDecimal high = BigDecimal.valueOf(max);
    if (comparison.truth(-1) == Truth.FALSE) {
      low = low.max(closed ? ceiling : floor.add(BigDecimal.ONE));
    }
    if (comparison.truth(1) == Truth.FALSE) {
      high = high.min(closed ? floor : ceiling.subtract(BigDecimal.ONE));
    }
    return low.compareTo(high) > 0 ? NONE : new Span(low.longValueExact(), high.longValueExact());
  }

  /** Writes whether each key is one of them, with one test of a sign and no branch. */
  void test(long[] keys, int count, byte[] truth) {
    if (min > max || equals(ALL)) {
      Arrays.fill(truth, 0, count, min > max ? Truth.FALSE : Truth.TRUE);
      return;
    }
    // A span that overflows is tested as its complement, which wraps round from max to min.
    boolean direct = max - min >= 0;
    long first = direct ? min : max + 1;
    long width = direct ? max - min : min - max - 2;
    int inside = direct ? Truth.TRUE : Truth.FALSE;
    for (int i = 0; i < count; i++) {
      long offset = keys[i] - first;
      truth[i] = (byte) (((offset | (width - offset)) >>> 63) ^ inside);
    }
  }
}
