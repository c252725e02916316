package dev.sieve.runtime.set;

import org.jspecify.annotations.Nullable;

/** Contiguous integers, held as their bounds. */
final class RangeSet implements LongSet {
  private final long min;
  private final int size;

  private RangeSet(long min, int size) {
    this.min = min;
    this.size = size;
  }

  static @Nullable RangeSet tryBuild(Members members) {
    boolean contiguous = members.span() == members.size() - 1;
    return contiguous ? new RangeSet(members.min(), members.size()) : null;
  }

  /** The unsigned comparison {@code offset < size}, read from two sign bits. */
  private static long hit(long offset, long size) {
    return ((offset - size) & ~offset) >>> 63;
  }

  @Override
  public boolean contains(long key) {
    return hit(key - min, size) != 0;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    long min = this.min;
    long size = this.size;
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) hit(keys[i] - min, size);
    }
  }

  @Override
  public Strategy strategy() {
    return Strategy.RANGE;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long bytes() {
    return Footprint.OBJECT;
  }
}
