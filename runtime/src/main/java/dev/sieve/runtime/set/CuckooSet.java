package dev.sieve.runtime.set;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/**
 * Open addressing in which a member lies in one of two slots. A lookup always reads both, so it has
 * no branch to mispredict, and the cache misses of successive keys overlap.
 *
 * <p>The seed is random, so no list can be crafted to collide. A build that fails draws another.
 */
final class CuckooSet implements LongSet {
  /** Insertion succeeds almost surely while under half of the slots are used. */
  private static final double SLOTS_PER_MEMBER = 2.08;

  /** An insertion that moves this many members is taken to be in a cycle. */
  private static final int MAX_EVICTIONS = 2000;

  private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

  private final long[] table;
  private final long seed;
  private final int size;

  private CuckooSet(long[] table, long seed, int size) {
    this.table = table;
    this.seed = seed;
    this.size = size;
  }

  static CuckooSet build(Members members) {
    return build(members, ThreadLocalRandom.current()::nextLong);
  }

  static CuckooSet build(Members members, LongSupplier seeds) {
    int slots = 1 << Bits.log2Ceiling((long) (SLOTS_PER_MEMBER * members.size()));
    while (true) {
      CuckooSet set =
          new CuckooSet(members.paddedTable(slots), seeds.getAsLong() | 1, members.size());
      if (set.insertAll(members)) {
        return set;
      }
    }
  }

  /** The least member marks the free slots, so it is present wherever its own slots stay free. */
  private boolean insertAll(Members members) {
    long free = members.min();
    int reserved = first(hash(free, seed), table);
    for (long value : members.values()) {
      if (value != free && !insert(value, free, reserved)) {
        return false;
      }
    }
    return true;
  }

  private boolean insert(long value, long free, int reserved) {
    long homeless = value;
    int slot = -1;
    for (int evictions = 0; evictions < MAX_EVICTIONS; evictions++) {
      long hash = hash(homeless, seed);
      int first = first(hash, table);
      slot = slot == first ? second(hash, table) : first;
      if (slot != reserved) {
        long evicted = table[slot];
        table[slot] = homeless;
        if (evicted == free) {
          return true;
        }
        homeless = evicted;
      }
    }
    return false;
  }

  /** One multiplication is not enough: cuckoo tables often fail on it for regular sets. */
  private static long hash(long key, long seed) {
    long hash = (key ^ (key >>> 32)) * seed;
    return (hash ^ (hash >>> 32)) * SCRAMBLE;
  }

  private static int first(long hash, long[] table) {
    return (int) (hash >>> 34) & (table.length - 1);
  }

  private static int second(long hash, long[] table) {
    return (int) (hash >>> 8) & (table.length - 1);
  }

  private static int hit(long[] table, long seed, long key) {
    long hash = hash(key, seed);
    return Bits.equalsAny(key, table[first(hash, table)], table[second(hash, table)]);
  }

  @Override
  public boolean contains(long key) {
    return hit(table, seed, key) != 0;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    long[] table = this.table;
    long seed = this.seed;
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) hit(table, seed, keys[i]);
    }
  }

  @Override
  public Strategy strategy() {
    return Strategy.HASH;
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
