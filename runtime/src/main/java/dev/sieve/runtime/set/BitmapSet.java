package dev.sieve.runtime.set;

import org.jspecify.annotations.Nullable;

/**
 * One bit for each integer from the least member on. The bits number a power of two, so a key out
 * of range is masked into the table and then discarded, with no branch.
 */
final class BitmapSet implements LongSet {
  /** Any set may take this many bits: 32 KiB fit the first-level cache, and all 16-bit keys. */
  static final long FREE_BITS = 1 << 18;

  /** A larger bitmap may take about as much memory as the hash table that it replaces. */
  static final long MAX_BITS_PER_MEMBER = 128;

  private final long[] words;
  private final long min;
  private final int size;

  private BitmapSet(Members members) {
    min = members.min();
    size = members.size();
    words = new long[1 << Bits.log2Ceiling((members.span() >>> 6) + 1)];
    for (long value : members.values()) {
      long offset = value - min;
      words[(int) (offset >>> 6)] |= 1L << offset;
    }
  }

  static @Nullable BitmapSet tryBuild(Members members) {
    long maxBits = Math.max(FREE_BITS, MAX_BITS_PER_MEMBER * members.size());
    return members.span() < maxBits ? new BitmapSet(members) : null;
  }

  private static int hit(long[] words, long offset) {
    long word = offset >>> 6;
    long inRange = (word - words.length) >>> 63;
    return (int) ((words[(int) word & (words.length - 1)] >>> offset) & inRange);
  }

  @Override
  public boolean contains(long key) {
    return hit(words, key - min) != 0;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    long[] words = this.words;
    long min = this.min;
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) hit(words, keys[i] - min);
    }
  }

  @Override
  public Strategy strategy() {
    return Strategy.BITMAP;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long bytes() {
    return Footprint.of(words);
  }
}
