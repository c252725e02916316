package dev.sieve.runtime.set;

import org.jspecify.annotations.Nullable;

/**
 * A set of integers, dates, times or floating-point bits, each widened to a {@code long}.
 *
 * <p>Each implementation has its own copy of the batch loop: a shared one would make a virtual call
 * per key.
 */
public sealed interface LongSet extends KeySet
    permits ChainSet, RangeSet, BitmapSet, OneProbeSet, ByteIndexSet, DisplacedSet {

  /**
   * Builds the fastest set for these values.
   *
   * @param values the members, in any order and with any duplicates; neither changed nor retained
   * @param keyBytes the column's width: 1, 2, 4 or 8. Any {@code long} may still be probed
   * @param forced the strategy to use if it admits the values
   */
  static LongSet of(long[] values, int keyBytes, @Nullable Strategy forced) {
    return Chooser.choose(Members.of(values, keyBytes), forced);
  }

  boolean contains(long key);

  /** Sets each of the first {@code count} hits to 1 if its key is a member, and otherwise to 0. */
  void test(long[] keys, int count, byte[] hits);
}
