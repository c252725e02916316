package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.Vector;
import java.util.List;

/** Compares the values of one {@link Order}, a batch at a time. It has no state. */
abstract sealed class Comparer permits LongComparer, ByteComparer, ObjectComparer {
  /** The {@code step} of a right side that has a key for each left one. */
  static final int EACH = -1;

  /** The {@code step} of a right side that is one key. */
  static final int SINGLE = 0;

  /** Tests keys against constants. What it writes for a NULL key is arbitrary. */
  @FunctionalInterface
  interface Test {
    void apply(Vector keys, byte[] truth);
  }

  /** One side of a range: the keys for which {@code key <comparison> value} holds. */
  record Limit(ComparisonOperator comparison, Vector value) {}

  abstract Vector newKeys();

  /** Writes the truth of {@code left[i] <comparison> right[i & step]}, arbitrary for NULLs. */
  abstract void compare(
      Vector left, ComparisonOperator comparison, Vector right, int step, byte[] truth);

  /** The test that all of the limits hold, for one stream. */
  Test within(List<Limit> limits) {
    return new Test() {
      private byte[] next = new byte[0];

      @Override
      public void apply(Vector keys, byte[] truth) {
        compare(keys, limits.get(0).comparison(), limits.get(0).value(), SINGLE, truth);
        for (Limit limit : limits.subList(1, limits.size())) {
          if (next.length < keys.size()) {
            next = new byte[keys.size()];
          }
          compare(keys, limit.comparison(), limit.value(), SINGLE, next);
          for (int i = 0; i < keys.size(); i++) {
            truth[i] &= next[i];
          }
        }
      }
    };
  }
}
