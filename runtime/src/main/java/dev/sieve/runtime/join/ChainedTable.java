package dev.sieve.runtime.join;

import com.google.common.math.IntMath;

/**
 * A hash table on one 64-bit key, with chains in primitive arrays.
 *
 * <p>A batch is resolved in rounds: all first candidates are fetched, then all are compared, and
 * only the unresolved rows go on to their next candidate. No loop branches on the data, so the
 * cache misses of many rows overlap. Entry 0 ends a chain.
 */
final class ChainedTable extends LongTable {
  private final KeyHash hash;
  private final long[] keys;
  private final int[] heads;
  private final int[] next;
  private final int shift;

  /** Indexes the entries, and has room for as many more as their array does. */
  ChainedTable(KeyHash hash, LongEntries entries) {
    this.hash = hash;
    this.keys = entries.keys();
    this.heads = new int[slots(keys.length)];
    this.next = new int[keys.length];
    this.shift = Long.numberOfLeadingZeros(heads.length - 1);
    entries.forEach((key, entry) -> link(slot(key), entry));
  }

  /** The memory of the chains, without the keys. */
  static long bytes(int capacity) {
    return ((long) capacity + slots(capacity)) * Integer.BYTES;
  }

  @Override
  public String strategy() {
    return "PRIMITIVE";
  }

  @Override
  void insert(KeyBatch batch, int[] ids, LongEntries entries) {
    // Looking the batch up first overlaps its cache misses, and settles the keys of earlier
    // batches.
    findValues(batch, ids);
    long[] values = batch.longs().values();
    byte[] nulls = batch.longs().nulls();
    int earlier = entries.size();
    for (int j = 0; j < batch.liveCount; j++) {
      int i = batch.live[j];
      if (nulls[i] != 0) {
        ids[i] = entries.addNull() - 1;
      } else if (ids[i] == ABSENT) {
        ids[i] = insert(values[i], earlier, entries) - 1;
      }
    }
  }

  @Override
  void findValues(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    int[] positions = batch.live;
    int[] candidates = batch.candidates;
    int count = batch.liveCount;
    for (int j = 0; j < count; j++) {
      candidates[j] = heads[slot(values[positions[j]])];
    }
    while (count > 0) {
      compare(values, positions, candidates, count, ids);
      count = batch.keepCandidates(positions, count);
      positions = batch.pending;
    }
  }

  /**
   * Takes each candidate that is equal, and moves the others on. Entry 0 gives ABSENT either way.
   */
  private void compare(long[] values, int[] positions, int[] candidates, int count, int[] ids) {
    for (int j = 0; j < count; j++) {
      int entry = candidates[j];
      long difference = keys[entry] ^ values[positions[j]];
      int differs = (int) ((difference | -difference) >> 63);
      ids[positions[j]] = (entry - 1) | differs;
      candidates[j] = entry & differs;
    }
    for (int j = 0; j < count; j++) {
      candidates[j] = next[candidates[j]];
    }
  }

  /** Inserts a key that none of the {@code earlier} entries has. Chains run from new to old. */
  private int insert(long key, int earlier, LongEntries entries) {
    int slot = slot(key);
    for (int entry = heads[slot]; entry > earlier; entry = next[entry]) {
      if (keys[entry] == key) {
        return entry;
      }
    }
    int entry = entries.add(key);
    link(slot, entry);
    return entry;
  }

  private void link(int slot, int entry) {
    next[entry] = heads[slot];
    heads[slot] = entry;
  }

  private int slot(long key) {
    return (int) (hash.of(key) >>> shift);
  }

  private static int slots(int capacity) {
    return 2 * IntMath.ceilingPowerOfTwo(capacity);
  }
}
