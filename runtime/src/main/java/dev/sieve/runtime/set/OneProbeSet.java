package dev.sieve.runtime.set;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A table in which no two members collide, so a lookup is multiply, shift, load and compare.
 *
 * <p>The hash comes from a bounded search of a fixed sequence, so the same members always get the
 * same verdict. It starts with runs of the key's own bits, which save the multiplication. A random
 * hash separates n members in m slots once in about e^(n²/2m) tries, which is why the table grows
 * with the square of the size.
 */
final class OneProbeSet implements LongSet {
  /** 2 KiB. In a smaller table, a run of the key's own bits would succeed less often. */
  private static final int MIN_BITS = 8;

  /** 128 KiB. The size sweep shows the lead over the hash table shrinking as the table grows. */
  private static final int MAX_BITS = 14;

  /** Random members stop fitting at about 450. Evenly spaced ones may fit up to here. */
  static final int MAX_SIZE = 1024;

  private static final int MULTIPLIERS = 256;
  private static final long SEED = 0x51E7E;

  private final long[] table;
  private final long multiplier;
  private final int shift;
  private final int size;

  private OneProbeSet(Members members, long multiplier, int shift, int slots) {
    this.multiplier = multiplier;
    this.shift = shift;
    size = members.size();
    table = members.paddedTable(slots);
    for (long value : members.values()) {
      table[slot(value * multiplier, shift, slots)] = value;
    }
  }

  static @Nullable OneProbeSet tryBuild(Members members) {
    int size = members.size();
    if (size > MAX_SIZE) {
      return null;
    }
    int bits = Math.max(MIN_BITS, Math.min(MAX_BITS, Bits.log2Ceiling(size * size / 8)));
    int topShift = Long.SIZE - bits;
    int[] lastUsedBy = new int[1 << bits];
    SplittableRandom multipliers = new SplittableRandom(SEED);
    for (int attempt = 0; attempt <= topShift + MULTIPLIERS; attempt++) {
      int shift = Math.min(attempt, topShift);
      long multiplier = attempt <= topShift ? 1 : multipliers.nextLong() | 1;
      if (separates(members, multiplier, shift, lastUsedBy, attempt + 1)) {
        return new OneProbeSet(members, multiplier, shift, lastUsedBy.length);
      }
    }
    return null;
  }

  /** Slots are stamped by the attempt that used them, which saves clearing them in between. */
  private static boolean separates(
      Members members, long multiplier, int shift, int[] lastUsedBy, int stamp) {
    for (long value : members.values()) {
      int slot = slot(value * multiplier, shift, lastUsedBy.length);
      if (lastUsedBy[slot] == stamp) {
        return false;
      }
      lastUsedBy[slot] = stamp;
    }
    return true;
  }

  private static int slot(long hash, int shift, int slots) {
    return (int) (hash >>> shift) & (slots - 1);
  }

  @Override
  public boolean contains(long key) {
    return table[slot(key * multiplier, shift, table.length)] == key;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    if (multiplier == 1) {
      testOwnBits(keys, count, hits);
    } else {
      testMultiplied(keys, count, hits);
    }
  }

  private void testOwnBits(long[] keys, int count, byte[] hits) {
    long[] table = this.table;
    int shift = this.shift;
    for (int i = 0; i < count; i++) {
      long key = keys[i];
      hits[i] = (byte) Bits.equal(key, table[slot(key, shift, table.length)]);
    }
  }

  private void testMultiplied(long[] keys, int count, byte[] hits) {
    long[] table = this.table;
    long multiplier = this.multiplier;
    int shift = this.shift;
    for (int i = 0; i < count; i++) {
      long key = keys[i];
      hits[i] = (byte) Bits.equal(key, table[slot(key * multiplier, shift, table.length)]);
    }
  }

  @Override
  public Strategy strategy() {
    return Strategy.ONE_PROBE;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long bytes() {
    return Footprint.of(table);
  }
}
