package dev.sieve.runtime.set;

import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/**
 * Open addressing with the collisions resolved in advance ("hash and displace"). The top bits of a
 * key's hash pick a bucket, and the next bits a home slot. Each bucket has a displacement that
 * moves all its members from their homes to slots of their own. A lookup is two loads and no
 * branch, so the cache misses of successive keys overlap.
 *
 * <p>The multiplier is random, so no list can be crafted to collide. About one multiplier in four
 * fails, and then another is drawn.
 */
final class DisplacedSet implements LongSet {
  /** Doubling the table after this many failures makes sure that a build ends. */
  static final int ATTEMPTS_PER_SIZE = 16;

  private final long[] table;
  private final int[] displacements;
  private final Hash hash;
  private final int size;

  /** Multiply-shift hashing into {@code 2^bits} buckets and as many slots. */
  record Hash(long multiplier, int bits) {
    int bucket(long key) {
      return (int) ((key * multiplier) >>> (Long.SIZE - bits));
    }

    /** Only the low {@code bits} bits count. */
    int home(long key) {
      return (int) ((key * multiplier) >>> (Long.SIZE - 2 * bits));
    }
  }

  private DisplacedSet(Members members, Hash hash, int[] displacements) {
    this.hash = hash;
    this.displacements = displacements;
    size = members.size();
    table = members.paddedTable(displacements.length);
    for (long value : members.values()) {
      table[slot(value, hash, displacements, table)] = value;
    }
  }

  static DisplacedSet build(Members members) {
    return build(members, ThreadLocalRandom.current());
  }

  static DisplacedSet build(Members members, RandomGenerator random) {
    int bits = Bits.log2Ceiling(members.size() * 5L / 4);
    for (int attempt = 0; ; attempt++) {
      Hash hash = new Hash(random.nextLong() | 1, bits + attempt / ATTEMPTS_PER_SIZE);
      int[] displacements = new Placement(members.values(), hash).displacements(random);
      if (displacements != null) {
        return new DisplacedSet(members, hash, displacements);
      }
    }
  }

  private static int slot(long key, Hash hash, int[] displacements, long[] table) {
    return (hash.home(key) ^ displacements[hash.bucket(key)]) & (table.length - 1);
  }

  int slots() {
    return table.length;
  }

  /** The slot that a member has to itself. */
  int slot(long member) {
    return slot(member, hash, displacements, table);
  }

  @Override
  public boolean contains(long key) {
    return table[slot(key, hash, displacements, table)] == key;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    long[] table = this.table;
    int[] displacements = this.displacements;
    Hash hash = this.hash;
    for (int i = 0; i < count; i++) {
      long key = keys[i];
      hits[i] = (byte) Bits.equal(key, table[slot(key, hash, displacements, table)]);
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
    return Footprint.of(table) + Footprint.ARRAY + (long) Integer.BYTES * displacements.length;
  }
}
