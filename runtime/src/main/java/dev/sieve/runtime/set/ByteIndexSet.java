package dev.sieve.runtime.set;

import org.jspecify.annotations.Nullable;

/**
 * Uses one byte of the key as the index of a bucket of four members. It needs no hashing, only a
 * byte position at which no value is shared by more than four members.
 */
final class ByteIndexSet implements LongSet {
  private static final int BUCKETS = 256;
  private static final int BUCKET_SLOTS = 4;
  static final int MAX_SIZE = BUCKETS * BUCKET_SLOTS;

  private final long[] table;
  private final int shift;
  private final int size;

  private ByteIndexSet(long[] table, int shift, int size) {
    this.table = table;
    this.shift = shift;
    this.size = size;
  }

  /** Takes the least significant byte that qualifies. Keys under 32 bits are left to the bitmap. */
  static @Nullable ByteIndexSet tryBuild(Members members) {
    if (members.keyBytes() < Integer.BYTES || members.size() > MAX_SIZE) {
      return null;
    }
    for (int shift = 0; shift < members.keyBytes() * Byte.SIZE; shift += Byte.SIZE) {
      long[] table = distribute(members, shift);
      if (table != null) {
        return new ByteIndexSet(table, shift, members.size());
      }
    }
    return null;
  }

  private static long @Nullable [] distribute(Members members, int shift) {
    long[] table = members.paddedTable(MAX_SIZE);
    byte[] used = new byte[BUCKETS];
    for (long value : members.values()) {
      int bucket = bucket(value, shift);
      if (used[bucket] == BUCKET_SLOTS) {
        return null;
      }
      table[bucket * BUCKET_SLOTS + used[bucket]++] = value;
    }
    return table;
  }

  private static int bucket(long key, int shift) {
    return (int) (key >>> shift) & (BUCKETS - 1);
  }

  private static int hit(long[] table, int shift, long key) {
    int slot = bucket(key, shift) * BUCKET_SLOTS;
    return Bits.equalsAny(key, table[slot], table[slot + 1], table[slot + 2], table[slot + 3]);
  }

  /** Which byte of a key is the index; 0 is the least significant. */
  int position() {
    return shift / Byte.SIZE;
  }

  @Override
  public boolean contains(long key) {
    return hit(table, shift, key) != 0;
  }

  @Override
  public void test(long[] keys, int count, byte[] hits) {
    long[] table = this.table;
    int shift = this.shift;
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) hit(table, shift, keys[i]);
    }
  }

  @Override
  public Strategy strategy() {
    return Strategy.BYTE_INDEX;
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
