package dev.sieve.runtime.join;

import dev.sieve.runtime.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * Builds the table for one 64-bit key: a {@link DirectTable} if the keys are dense, and else a
 * {@link ChainedTable}. It looks again each time the table has to grow, so keys that turn out dense
 * are hardly hashed.
 */
final class LongTableBuilder implements KeyTable.Builder {
  /** At one key in four values, a direct table takes less memory than a hash table. */
  private static final int MAX_SPAN_PER_KEY = 4;

  /**
   * While keys are still coming, this many values to a key promise that the table will be dense.
   */
  private static final int PROMISING_SPAN_PER_KEY = 16;

  /** A direct table this short fits the first-level cache, however few its keys. */
  private static final int SHORT_SPAN = 1024;

  private static final int MAX_SPAN = 1 << 29;

  /** A direct table that is a gamble may take this fraction of the query's memory. */
  private static final int GAMBLE_SHARE = 32;

  private final KeyHash hash;
  private final MemoryBudget budget;
  private final MemoryBudget.Reservation memory;
  private final LongEntries entries = new LongEntries();
  private @Nullable LongTable table;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  LongTableBuilder(KeyHash hash, MemoryBudget budget, MemoryBudget.Reservation memory) {
    this.hash = hash;
    this.budget = budget;
    this.memory = memory;
  }

  LongEntries entries() {
    return entries;
  }

  /**
   * The least and the greatest key, or null if there are none or they are too far apart to count.
   */
  @Nullable KeyRange range() {
    long span = max - min + 1;
    return min <= max && span > 0 ? new KeyRange(min, span) : null;
  }

  @Override
  public void insert(KeyBatch batch, int[] ids) {
    widenRange(batch);
    int needed = entries.size() + batch.liveCount + 1;
    KeyRange range = range();
    LongTable current = table;
    if (current == null
        || needed > entries.keys().length
        || (current instanceof DirectTable direct && (range == null || !direct.covers(range)))) {
      current = grow(needed, range);
    }
    current.insert(batch, ids, entries);
  }

  @Override
  public KeyTable finish() {
    KeyRange range = range();
    int exact = entries.size() + 1;
    LongTable result;
    if (range != null
        && isDense(range, MAX_SPAN_PER_KEY, entries.size())
        && fits(entries.keys().length, DirectTable.bytes(range))) {
      makeRoom(entries.keys().length, DirectTable.bytes(range));
      result = new DirectTable(range, entries);
      memory.resize(DirectTable.bytes(range));
    } else if (table instanceof ChainedTable chained && exact > entries.keys().length * 5L / 8) {
      result = chained;
    } else {
      makeRoom(exact, ChainedTable.bytes(exact));
      result = new ChainedTable(hash, entries);
    }
    result.seal(entries);
    return result;
  }

  private LongTable grow(int needed, @Nullable KeyRange range) {
    int capacity = entries.keys().length;
    while (capacity < needed) {
      capacity = TableSize.after(capacity);
    }
    if (range != null && isDense(range, PROMISING_SPAN_PER_KEY, needed)) {
      // Room on both sides keeps the cost of growing linear. Offsets wrap around, so the start may.
      KeyRange roomy = new KeyRange(range.min() - range.span() / 2, 2 * range.span());
      long bytes = DirectTable.bytes(roomy);
      if (bytes <= ChainedTable.bytes(capacity)
          || (bytes <= budget.capacity() / GAMBLE_SHARE && fits(capacity, bytes))) {
        makeRoom(capacity, bytes);
        table = new DirectTable(roomy, entries);
        return table;
      }
    }
    makeRoom(capacity, ChainedTable.bytes(capacity));
    table = new ChainedTable(hash, entries);
    return table;
  }

  /** Lets go of the table, and sizes the entries for the next. */
  private void makeRoom(int capacity, long tableBytes) {
    table = null;
    memory.resize((long) capacity * Long.BYTES + tableBytes);
    if (capacity != entries.keys().length) {
      entries.resize(capacity);
    }
  }

  private boolean fits(int capacity, long tableBytes) {
    return budget.fits((long) capacity * Long.BYTES + tableBytes - memory.bytes());
  }

  private static boolean isDense(KeyRange range, int spanPerKey, int keys) {
    return range.span() <= Math.min(MAX_SPAN, Math.max(SHORT_SPAN, (long) spanPerKey * keys));
  }

  private void widenRange(KeyBatch batch) {
    long[] values = batch.longs().values();
    byte[] nulls = batch.longs().nulls();
    long least = min;
    long greatest = max;
    for (int j = 0; j < batch.liveCount; j++) {
      int i = batch.live[j];
      if (nulls[i] == 0) {
        least = Math.min(least, values[i]);
        greatest = Math.max(greatest, values[i]);
      }
    }
    min = least;
    max = greatest;
  }
}
