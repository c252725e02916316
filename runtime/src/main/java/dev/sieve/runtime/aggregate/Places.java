package dev.sieve.runtime.aggregate;

/**
 * The place of a row or a group in the input, as one {@code long}: its morsel, and a count that
 * grows within that. Places order rows as one thread would have read them.
 */
final class Places {
  private static final int COUNT_BITS = 36;

  /** A morsel that comes after all of the input's. */
  static final long LAST_MORSEL = (Long.MAX_VALUE >>> COUNT_BITS) - 1;

  private Places() {}

  static long of(long morsel, long count) {
    return (morsel << COUNT_BITS) + count;
  }
}
