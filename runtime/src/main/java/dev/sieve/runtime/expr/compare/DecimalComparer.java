package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.function.DecimalKernels;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compares decimals as unscaled longs of one scale, and as objects where they do not fit one. */
final class DecimalComparer extends Comparer {
  @Override
  Vector newKeys() {
    return new DecimalVector();
  }

  @Override
  void compare(Vector left, ComparisonOperator comparison, Vector right, int step, byte[] truth) {
    DecimalVector a = (DecimalVector) left;
    DecimalVector b = (DecimalVector) right;
    int scale = Math.max(a.scale(), b.scale());
    if (step == EACH
        && DecimalKernels.rescale(a, scale, RoundingMode.UNNECESSARY)
        && DecimalKernels.rescale(b, scale, RoundingMode.UNNECESSARY)) {
      LongComparer.compare(a.unscaled(), comparison, b.unscaled(), step, a.size(), truth);
      return;
    }
    for (int i = 0; i < a.size(); i++) {
      BigDecimal x = a.get(i);
      BigDecimal y = b.get(i & step);
      truth[i] = x == null || y == null ? 0 : comparison.truth(x.compareTo(y));
    }
  }

  /** The limits are moved inwards to the nearest numbers of the keys' scale. */
  @Override
  Test within(List<Limit> limits) {
    Test wide = super.within(limits);
    Map<Integer, Span> byScale = new HashMap<>();
    return (keys, truth) -> {
      DecimalVector decimals = (DecimalVector) keys;
      if (decimals.isWide()) {
        wide.apply(keys, truth);
      } else {
        byScale
            .computeIfAbsent(decimals.scale(), scale -> span(limits, scale))
            .test(decimals.unscaled(), decimals.size(), truth);
      }
    };
  }

  private static Span span(List<Limit> limits, int scale) {
    Span span = Span.ALL;
    for (Limit limit : limits) {
      BigDecimal value = Objects.requireNonNull(((DecimalVector) limit.value()).get(0));
      span = span.limited(limit.comparison(), value.scaleByPowerOfTen(scale));
    }
    return span;
  }
}
