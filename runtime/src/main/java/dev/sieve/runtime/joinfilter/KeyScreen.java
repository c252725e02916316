package dev.sieve.runtime.joinfilter;

import dev.sieve.runtime.vector.Column;

/**
 * Tells most or all of the keys that a build lacks, faster than a lookup in its table would.
 * Threads share it.
 */
sealed interface KeyScreen permits RangeScreen, BloomFilter {
  /** Tests the keys of one stream. */
  @FunctionalInterface
  interface Tester {
    /** Writes 1 for each position whose key the build may have, and 0 for the rest. */
    void test(Column[] keys, int[] rows, int count, byte[] passes);
  }

  Tester newTester();

  /**
   * Whether the build may have the only key, as a table holds it. It is true if that is not cheap
   * to tell.
   */
  boolean mayHave(Object value);
}
