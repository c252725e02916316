package dev.sieve.runtime.set;

import org.jspecify.annotations.Nullable;

/** Integers that lie close together, as a {@link KeyBitmap}. */
final class BitmapSet implements LongSet {
  /** Any set may take this many bits: 32 KiB fit the first-level cache, and all 16-bit keys. */
  static final long FREE_BITS = 1 << 18;

  /** A larger bitmap may take about as much memory as the hash table that it replaces. */
  static final long MAX_BITS_PER_MEMBER = 128;

  /** From 8 KiB on, a bitmap is not doubled for the sake of one word. */
  private static final long LARGE_WORDS = 1 << 10;

  private final KeyBitmap bits;
  private final int size;

  private BitmapSet(Members members) {
    size = members.size();
    KeyRange range = new KeyRange(members.min(), members.span() + 1).inWholeWords();
    long needed = range.span() / Long.SIZE;
    // The bitmap adds one word, and is tested fastest if that makes a power of two.
    long words =
        needed >= LARGE_WORDS && Long.bitCount(needed) == 1
            ? needed
            : (1L << Bits.log2Ceiling(needed + 1)) - 1;
    bits = new KeyBitmap(new KeyRange(range.min(), words * Long.SIZE));
    bits.addAll(members.values(), size);
  }

  static @Nullable BitmapSet tryBuild(Members members) {
    long maxBits = Math.max(FREE_BITS, MAX_BITS_PER_MEMBER * members.size());
    return members.span() < maxBits ? new BitmapSet(members) : null;
  }

  @Override
  public boolean contains(long key) {
    return bits.contains(key);
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    bits.test(keys, count, hits);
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
    return Footprint.OBJECT + Footprint.ARRAY + KeyBitmap.bytes(bits.range());
  }
}
