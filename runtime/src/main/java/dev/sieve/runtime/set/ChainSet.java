package dev.sieve.runtime.set;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares a key with every member. It needs no table, and is the only form of the empty set. */
final class ChainSet implements LongSet {
  /** Bounds the time per key when this strategy is forced. */
  static final int MAX_SIZE = 32;

  /** Members compared in one pass over the batch, from registers. */
  private static final int GROUP = 4;

  private final long[] groups;
  private final int size;

  private ChainSet(long[] groups, int size) {
    this.groups = groups;
    this.size = size;
  }

  static ChainSet empty() {
    return new ChainSet(new long[0], 0);
  }

  static @Nullable ChainSet tryBuild(Members members) {
    int size = members.size();
    if (size > MAX_SIZE) {
      return null;
    }
    long[] groups = members.paddedTable((size + GROUP - 1) / GROUP * GROUP);
    System.arraycopy(members.values(), 0, groups, 0, size);
    return new ChainSet(groups, size);
  }

  @Override
  public boolean contains(long key) {
    int hit = 0;
    for (int g = 0; g < groups.length; g += GROUP) {
      hit |= Bits.equalsAny(key, groups[g], groups[g + 1], groups[g + 2], groups[g + 3]);
    }
    return hit != 0;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    if (size == 0) {
      Arrays.fill(hits, 0, count, (byte) 0);
    } else if (size <= 2) {
      testPair(keys, count, hits);
    } else {
      testFirstGroup(keys, count, hits);
      for (int g = GROUP; g < groups.length; g += GROUP) {
        addGroup(g, keys, count, hits);
      }
    }
  }

  private void testPair(long[] keys, int count, byte[] hits) {
    long a = groups[0];
    long b = groups[1];
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) Bits.equalsAny(keys[i], a, b);
    }
  }

  private void testFirstGroup(long[] keys, int count, byte[] hits) {
    long a = groups[0];
    long b = groups[1];
    long c = groups[2];
    long d = groups[3];
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) Bits.equalsAny(keys[i], a, b, c, d);
    }
  }

  private void addGroup(int g, long[] keys, int count, byte[] hits) {
    long a = groups[g];
    long b = groups[g + 1];
    long c = groups[g + 2];
    long d = groups[g + 3];
    for (int i = 0; i < count; i++) {
      hits[i] |= (byte) Bits.equalsAny(keys[i], a, b, c, d);
    }
  }

  @Override
  public Strategy strategy() {
    return Strategy.CHAIN;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long bytes() {
    return Footprint.of(groups);
  }
}
