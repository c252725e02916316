package dev.sieve.runtime.set;

/**
 * Comparisons as arithmetic. The JIT compiles {@code ==} to a branch, which mispredicts on half the
 * keys when half of them hit.
 */
final class Bits {
  private Bits() {}

  /** Returns 1 if the two are equal, and otherwise 0. */
  static int equal(long a, long b) {
    return Long.numberOfLeadingZeros(a ^ b) >>> 6;
  }

  /** Returns 1 if the key equals either candidate, and otherwise 0. */
  static int equalsAny(long key, long a, long b) {
    return (Long.numberOfLeadingZeros(key ^ a) | Long.numberOfLeadingZeros(key ^ b)) >>> 6;
  }

  /** Returns 1 if the key equals any of four candidates, and otherwise 0. */
  static int equalsAny(long key, long a, long b, long c, long d) {
    return (Long.numberOfLeadingZeros(key ^ a)
            | Long.numberOfLeadingZeros(key ^ b)
            | Long.numberOfLeadingZeros(key ^ c)
            | Long.numberOfLeadingZeros(key ^ d))
        >>> 6;
  }

  /** Folds the 128-bit product, so that every bit of the result depends on all of both factors. */
  static long mix(long a, long b) {
    return (a * b) ^ Math.multiplyHigh(a, b);
  }

  /** The exponent of the least power of two that is at least {@code n}, and at least two. */
  static int log2Ceiling(long n) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(n, 2) - 1);
  }
}
