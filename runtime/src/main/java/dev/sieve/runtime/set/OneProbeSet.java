package dev.sieve.runtime.set;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A table in which no two members collide, so a lookup is multiply, shift, load and compare.
 *
 * <p>The multiplier comes from a bounded search of a fixed sequence, so the same members always get
 * the same verdict. A random multiplier separates n members in m slots once in about e^(n²/2m)
 * tries, which is why the table grows with the square of the size.
 */
final class OneProbeSet implements LongSet {
  /** A table has at most 2^13 slots, or 64 KiB. */
  private static final int MAX_BITS = 13;

  /** Beyond this, the search would almost always fail. */
  static final int MAX_SIZE = 300;

  /** Multipliers tried for each table size. */
  static final int ATTEMPTS = 512;

  private static final long SEED = 0x51E7E;

  private final long[] table;
  private final long multiplier;
  private final int size;

  private OneProbeSet(Members members, long multiplier, int slots) {
    this.multiplier = multiplier;
    size = members.size();
    table = members.paddedTable(slots);
    for (long value : members.values()) {
      table[slot(value, multiplier, slots)] = value;
    }
  }

  static @Nullable OneProbeSet tryBuild(Members members) {
    int size = members.size();
    if (size > MAX_SIZE) {
      return null;
    }
    int bits = Math.min(MAX_BITS, Bits.log2Ceiling(Math.max(2 * size, size * size / 8)));
    int[] lastUsedBy = new int[1 << bits];
    SplittableRandom multipliers = new SplittableRandom(SEED);
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
      long multiplier = multipliers.nextLong() | 1;
      if (separates(members, multiplier, lastUsedBy, attempt)) {
        return new OneProbeSet(members, multiplier, lastUsedBy.length);
      }
    }
    return null;
  }

  /** Slots are stamped with the attempt that used them, which saves clearing them in between. */
  private static boolean separates(
      Members members, long multiplier, int[] lastUsedBy, int attempt) {
    for (long value : members.values()) {
      int slot = slot(value, multiplier, lastUsedBy.length);
      if (lastUsedBy[slot] == attempt) {
        return false;
      }
      lastUsedBy[slot] = attempt;
    }
    return true;
  }

  /** Masking with the table's length lets the JIT drop the bounds check. */
  private static int slot(long key, long multiplier, int slots) {
    return (int) ((key * multiplier) >>> (Long.SIZE - MAX_BITS)) & (slots - 1);
  }

  @Override
  public boolean contains(long key) {
    return table[slot(key, multiplier, table.length)] == key;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    long[] table = this.table;
    long multiplier = this.multiplier;
    for (int i = 0; i < count; i++) {
      long key = keys[i];
      hits[i] = (byte) Bits.equal(key, table[slot(key, multiplier, table.length)]);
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
