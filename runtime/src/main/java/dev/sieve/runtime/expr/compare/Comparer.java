package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.List;

/** Compares the values of one {@link Order}, a batch at a time. It has no state. */
abstract sealed class Comparer permits LongComparer, DecimalComparer, ByteComparer, ObjectComparer {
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
    return combine(
        limits.stream()
            .<Test>map(
                limit ->
                    (keys, truth) ->
                        compare(keys, limit.comparison(), limit.value(), SINGLE, truth))
            .toList(),
        Truth.FALSE);
  }

  /** The AND of some tests if {@code decisive} is FALSE, and else their OR, for one stream. */
  static Test combine(List<Test> tests, byte decisive) {
    if (tests.size() == 1) {
      return tests.get(0);
    }
    return new Test() {
      private byte[] scratch = new byte[0];

      @Override
      public void apply(Vector keys, byte[] truth) {
        int count = keys.size();
        if (scratch.length < count) {
          scratch = new byte[count];
        }
        byte[] next = scratch;
        tests.get(0).apply(keys, truth);
        for (int t = 1; t < tests.size(); t++) {
          tests.get(t).apply(keys, next);
          for (int i = 0; i < count; i++) {
            truth[i] = (byte) ((truth[i] & next[i]) | ((truth[i] | next[i]) & decisive));
          }
        }
      }
    };
  }
}
