package dev.sieve.runtime.join;

import dev.sieve.runtime.MemoryBudget;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hash table on one 64-bit key, with chains in primitive arrays.
 *
 * <p>A batch is resolved in rounds: all first candidates are fetched, then all are compared, and
 * only the unresolved rows go on to their next candidate. No loop branches on the data, so the
 * cache misses of many rows overlap. Entries are numbered from 1, and 0 ends a chain.
 */
final class LongTable implements KeyTable, KeyTable.Builder {
  private static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  private final KeyHash hash;
  private final MemoryBudget budget;
  private final MemoryBudget.Reservation memory;
  private int[] heads = new int[2];
  private int[] next = new int[1];
  private long[] keys = new long[1];
  private int shift = Long.SIZE - 1;
  private int size;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  /** The entry of a null-safe NULL, which is in no chain. */
  private int nullEntry;

  LongTable(KeyHash hash, MemoryBudget budget, MemoryBudget.Reservation memory) {
    this.hash = hash;
    this.budget = budget;
    this.memory = memory;
  }

  @Override
  public String strategy() {
    return "PRIMITIVE";
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void insert(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    byte[] nulls = batch.longs().nulls();
    for (int j = 0; j < batch.liveCount; j++) {
      int i = batch.live[j];
      if (size + 1 == keys.length) {
        grow();
      }
      if (nulls[i] == 0) {
        ids[i] = insert(values[i]) - 1;
      } else {
        nullEntry = nullEntry == 0 ? ++size : nullEntry;
        ids[i] = nullEntry - 1;
      }
    }
  }

  @Override
  public KeyTable finish() {
    KeyRange range = range();
    if (range != null && DirectTable.suits(range, size) && budget.fits(DirectTable.bytes(range))) {
      memory.resize(memory.bytes() + DirectTable.bytes(range));
      DirectTable direct = new DirectTable(range, size, nullEntry - 1);
      forEachKey(direct::put);
      memory.resize(DirectTable.bytes(range));
      return direct;
    }
    if (size < keys.length * 3L / 4) {
      keys = Arrays.copyOf(keys, size + 1);
      next = Arrays.copyOf(next, size + 1);
      memory.resize(bytes(keys.length, heads.length));
    }
    return this;
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    int[] pending = batch.pending;
    int[] candidates = batch.candidates;
    int count = 0;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      int i = live[j];
      int entry = heads[slot(values[i])];
      ids[i] = ABSENT;
      pending[count] = i;
      candidates[count] = entry;
      count += -entry >>> 31;
    }
    while (count > 0) {
      count = round(values, pending, candidates, count, ids);
    }
    findNulls(batch, nullEntry - 1, ids);
  }

  /** Gives the NULL keys that are live, as null-safe ones are, the id of NULL. */
  static void findNulls(KeyBatch batch, int nullId, int[] ids) {
    if (batch.longs().hasNulls()) {
      byte[] nulls = batch.longs().nulls();
      for (int j = 0; j < batch.liveCount; j++) {
        if (nulls[batch.live[j]] != 0) {
          ids[batch.live[j]] = nullId;
        }
      }
    }
  }

  /**
   * The least and the greatest key, or null if there are none or they are too far apart to count.
   */
  @Nullable KeyRange range() {
    long span = max - min + 1;
    return min <= max && span > 0 ? new KeyRange(min, span) : null;
  }

  /** Receives a key and its id. */
  @FunctionalInterface
  interface KeyConsumer {
    void accept(long key, int id);
  }

  void forEachKey(KeyConsumer consumer) {
    for (int entry = 1; entry <= size; entry++) {
      if (entry != nullEntry) {
        consumer.accept(keys[entry], entry - 1);
      }
    }
  }

  private int round(long[] values, int[] pending, int[] candidates, int count, int[] ids) {
    int left = 0;
    for (int j = 0; j < count; j++) {
      int i = pending[j];
      int entry = candidates[j];
      long difference = keys[entry] ^ values[i];
      int differs = (int) ((difference | -difference) >> 63);
      int following = next[entry] & differs;
      ids[i] = (entry - 1) | differs;
      pending[left] = i;
      candidates[left] = following;
      left += -following >>> 31;
    }
    return left;
  }

  private int insert(long key) {
    int slot = slot(key);
    for (int entry = heads[slot]; entry != 0; entry = next[entry]) {
      if (keys[entry] == key) {
        return entry;
      }
    }
    int entry = ++size;
    keys[entry] = key;
    next[entry] = heads[slot];
    heads[slot] = entry;
    min = Math.min(min, key);
    max = Math.max(max, key);
    return entry;
  }

  private int slot(long key) {
    return (int) (hash.of(key) >>> shift);
  }

  private void grow() {
    int capacity = TableSize.after(keys.length);
    memory.resize(bytes(capacity, 2 * capacity));
    keys = Arrays.copyOf(keys, capacity);
    next = new int[capacity];
    heads = new int[2 * capacity];
    shift = Long.numberOfLeadingZeros(heads.length - 1);
    for (int entry = 1; entry <= size; entry++) {
      if (entry != nullEntry) {
        int slot = slot(keys[entry]);
        next[entry] = heads[slot];
        heads[slot] = entry;
      }
    }
  }

  private static long bytes(int entries, int slots) {
    return (long) entries * ENTRY_BYTES + (long) slots * Integer.BYTES;
  }
}
