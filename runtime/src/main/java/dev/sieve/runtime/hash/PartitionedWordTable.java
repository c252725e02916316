package dev.sieve.runtime.hash;

import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;

/**
 * A partitioned table on one 64-bit key. A partition fits the second-level cache while it is built.
 * Its slots are pairs of a key and one more than its id, so a lookup costs one cache miss.
 */
final class PartitionedWordTable extends PartitionedTable {
  /**
   * At two slots for each, a partition of this many keys is small enough to be no humongous object.
   */
  private static final int PARTITION_ROWS = 14_000;

  /**
   * Each slot lies on a memory page of its own, and the processor remembers the addresses of only
   * so many.
   */
  private static final int FETCHED_AT_ONCE = 32;

  private static final int MAX_PARTITIONS = 1 << 11;

  /** Null-safe NULLs have the last partition to themselves. */
  private final int hashed;

  private final long[][] slots;
  private final int[] lengths;
  private int nullId = ABSENT;

  PartitionedWordTable(int rows) {
    super(Math.min(MAX_PARTITIONS, 2 + rows / PARTITION_ROWS) + 1);
    this.hashed = partitions() - 1;
    this.slots = new long[hashed][];
    this.lengths = new int[hashed];
  }

  @Override
  public String strategy() {
    return "PRIMITIVE";
  }

  @Override
  void assign(KeyBatch batch) {
    long[] keys = batch.longs().values();
    int[] live = batch.live;
    int[] partitions = batch.candidates;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      partitions[j] = (int) (spread(keys[live[j]]) >>> 32);
    }
    for (int j = 0, n = batch.hasLiveNulls() ? batch.liveCount : 0; j < n; j++) {
      partitions[j] = batch.longs().nulls()[live[j]] != 0 ? hashed : partitions[j];
    }
  }

  @Override
  boolean build(int partition, RowPartitions rows, Claim claim, MemoryBudget.Reservation memory) {
    if (partition == hashed) {
      numberNulls(rows);
      return true;
    }
    // A partition far above the average has few keys and many rows, so it grows only when it must.
    int capacity = 1 + Math.min(rows.size(partition), 2 * (rows.source().size() / hashed));
    if (!claim.resize(memory, bytes(capacity))) {
      return false;
    }
    long[] table = new long[4 * capacity];
    int size = 0;
    for (RowPartitions.Chunk chunk : rows.chunks()) {
      int start = chunk.starts()[partition];
      int end = chunk.starts()[partition + 1];
      if (size + end - start >= capacity) {
        int larger = Math.max(2 * capacity, size + end - start + 1);
        if (!claim.resize(memory, bytes(capacity) + bytes(larger))) {
          return false;
        }
        capacity = larger;
        table = resized(table, capacity);
      }
      size += insert(table, chunk, start, end, rows);
    }
    if (size < capacity / 2) {
      capacity = size + 1;
      table = resized(table, capacity);
    }
    memory.overdraw(bytes(capacity));
    slots[partition] = table;
    lengths[partition] = table.length;
    countKeys(size);
    return true;
  }

  /** First fetches each key's slot, in a loop so short that the cache misses overlap. */
  @Override
  public void find(KeyBatch batch, int[] ids) {
    long[] keys = batch.longs().values();
    int[] live = batch.live;
    int count = batch.liveCount;
    long[] spreads = batch.hashes;
    int[] homes = batch.candidates;
    long[] fetched = batch.fetched;
    for (int j = 0; j < count; j++) {
      spreads[j] = spread(keys[live[j]]);
    }
    for (int j = 0; j < count; j++) {
      homes[j] = home(spreads[j], lengths[(int) (spreads[j] >>> 32)]);
    }
    for (int from = 0; from < count; from += FETCHED_AT_ONCE) {
      int to = Math.min(count, from + FETCHED_AT_ONCE);
      for (int j = from; j < to; j++) {
        fetched[j] = slots[(int) (spreads[j] >>> 32)][homes[j] + 1];
      }
      for (int j = from; j < to; j++) {
        long[] table = slots[(int) (spreads[j] >>> 32)];
        ids[live[j]] =
            fetched[j] == 0 ? ABSENT : (int) table[slotOf(table, homes[j], keys[live[j]]) + 1] - 1;
      }
    }
    for (int j = 0, n = batch.hasLiveNulls() ? count : 0; j < n; j++) {
      ids[live[j]] = batch.longs().nulls()[live[j]] != 0 ? nullId : ids[live[j]];
    }
  }

  private int insert(
      long[] table, RowPartitions.Chunk chunk, int start, int end, RowPartitions rows) {
    long[] words = chunk.words();
    int[] positions = chunk.positions();
    int added = 0;
    for (int j = start; j < end; j++) {
      int slot = slotOf(table, home(spread(words[j]), table.length), words[j]);
      if (table[slot + 1] == 0) {
        table[slot] = words[j];
        table[slot + 1] = positions[j] + 1L;
        added++;
      } else {
        rows.setId(positions[j], (int) table[slot + 1] - 1);
      }
    }
    return added;
  }

  private void numberNulls(RowPartitions rows) {
    for (RowPartitions.Chunk chunk : rows.chunks()) {
      for (int j = chunk.starts()[hashed]; j < chunk.starts()[hashed + 1]; j++) {
        nullId = nullId == ABSENT ? chunk.positions()[j] : nullId;
        rows.setId(chunk.positions()[j], nullId);
      }
    }
    countKeys(nullId == ABSENT ? 0 : 1);
  }

  private long[] resized(long[] old, int capacity) {
    long[] table = new long[4 * capacity];
    for (int at = 0; at < old.length; at += 2) {
      if (old[at + 1] != 0) {
        int slot = slotOf(table, home(spread(old[at]), table.length), old[at]);
        table[slot] = old[at];
        table[slot + 1] = old[at + 1];
      }
    }
    return table;
  }

  /**
   * The high half is the key's partition, and the low half its place within that, as a fraction.
   */
  private long spread(long key) {
    return (hash.of(key) >>> 32) * hashed;
  }

  private static int home(long spread, int length) {
    return (int) (((spread & 0xFFFF_FFFFL) * length) >>> 32) & ~1;
  }

  /** The slot that has a key, or the free one in which it belongs. */
  private static int slotOf(long[] table, int home, long key) {
    int slot = home;
    while (table[slot] != key && table[slot + 1] != 0) {
      slot = slot + 2 == table.length ? 0 : slot + 2;
    }
    return slot;
  }

  private static long bytes(int capacity) {
    return 4L * Long.BYTES * capacity;
  }
}
