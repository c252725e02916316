package dev.sieve.runtime.join;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.memory.MemoryBudget;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the table for one 64-bit key: a {@link DirectTable} if the keys are dense, and else a
 * {@link HashedTable}. It looks again each time the table has to grow, so keys that turn out dense
 * are hardly hashed.
 */
final class LongTableBuilder implements KeyTable.Builder {
  /** At one key in four values, a direct table takes less memory than a hash table. */
  private static final int MAX_SPAN_PER_KEY = 4;

  /** While keys are still coming, a direct table may take this many bytes for each. */
  private static final int PROMISING_BYTES_PER_KEY = 128;

  /** A direct table this short fits the first-level cache, however few its keys. */
  private static final int SHORT_SPAN = 1024;

  private static final int MAX_SPAN = 1 << 29;

  private final KeyHash hash;
  private final TableDemand demand;
  private final MemoryBudget budget;
  private final MemoryBudget.Reservation memory;
  private @Nullable LongTable table;
  private long rows;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  /** Whether the range is that of all the keys to come. */
  private boolean surveyed;

  LongTableBuilder(
      KeyHash hash, TableDemand demand, MemoryBudget budget, MemoryBudget.Reservation memory) {
    this.hash = hash;
    this.demand = demand;
    this.budget = budget;
    this.memory = memory;
  }

  /**
   * The least and the greatest key, or null if there are none or they are too far apart to count.
   */
  @Nullable KeyRange range() {
    long span = max - min + 1;
    return min <= max && span > 0 ? new KeyRange(min, span) : null;
  }

  /** Whether the keys so far call for a direct table. */
  boolean isDense() {
    return isDense(size());
  }

  /** Sets the bit of each key so far in an empty bitmap of their {@link #range}. */
  void addTo(KeyBitmap bitmap) {
    requireNonNull(table).addTo(bitmap);
  }

  /**
   * Notes the range of keys that will be inserted later. Returns whether they may still be dense,
   * and then all the rest must be surveyed too.
   */
  boolean survey(KeyBatch batch) {
    batch.packValues();
    widenRange(batch);
    surveyed = min > max || isDense(demand.rows());
    return surveyed;
  }

  @Override
  public void insert(KeyBatch batch, int[] ids) {
    batch.packValues();
    if (!surveyed) {
      widenRange(batch);
    }
    rows += batch.liveCount;
    int needed = size() + batch.liveCount;
    KeyRange range = range();
    (table != null && table.holds(needed, range) ? table : grow(needed, range)).insert(batch, ids);
  }

  /** Moves the keys to the table that suits them, unless the memory for that is lacking. */
  @Override
  public KeyTable finish() {
    if (table == null) {
      return hashed(1);
    }
    if (isDense()) {
      KeyRange range = requireNonNull(range());
      long bytes = DirectTable.bytes(range, demand.numbered());
      boolean isExact = table instanceof DirectTable && bytes == memory.bytes();
      return !isExact && budget.fits(bytes) ? direct(range) : table;
    }
    boolean unsuited =
        !(table instanceof HashedTable hashed) || TableDemand.isWasteful(hashed.capacity(), size());
    return unsuited && budget.fits(HashedTable.bytes(size(), demand.numbered()))
        ? hashed(size())
        : table;
  }

  private boolean isDense(int keys) {
    KeyRange range = range();
    return range != null
        && range.span() <= Math.min(MAX_SPAN, Math.max(SHORT_SPAN, (long) MAX_SPAN_PER_KEY * keys));
  }

  int size() {
    return table == null ? 0 : table.size();
  }

  private LongTable grow(int needed, @Nullable KeyRange range) {
    int capacity = demand.capacity(needed, rows);
    if (range == null || range.span() > MAX_SPAN) {
      return hashed(capacity);
    }
    // Room on both sides keeps the cost of growing linear. Offsets wrap around, so the start may.
    KeyRange roomy =
        surveyed || needed == demand.rows()
            ? range
            : new KeyRange(range.min() - range.span() / 2, 2 * range.span());
    long bytes = DirectTable.bytes(roomy, demand.numbered());
    boolean promising =
        surveyed || range.span() <= SHORT_SPAN || bytes <= (long) PROMISING_BYTES_PER_KEY * needed;
    return bytes <= HashedTable.bytes(capacity, demand.numbered())
            || (promising && bytes <= demand.gambleBytes() && budget.fits(bytes))
        ? direct(roomy)
        : hashed(capacity);
  }

  private LongTable direct(KeyRange range) {
    boolean numbered = demand.numbered();
    return moveTo(DirectTable.bytes(range, numbered), () -> new DirectTable(range, numbered));
  }

  private LongTable hashed(int capacity) {
    boolean numbered = demand.numbered();
    return moveTo(
        HashedTable.bytes(capacity, numbered), () -> new HashedTable(hash, capacity, numbered));
  }

  private LongTable moveTo(long bytes, Supplier<LongTable> empty) {
    memory.resize(memory.bytes() + bytes);
    LongTable next = empty.get();
    if (table != null) {
      next.replace(table);
    }
    table = next;
    memory.resize(bytes);
    return next;
  }

  private void widenRange(KeyBatch batch) {
    long[] values = batch.values;
    long least = min;
    long greatest = max;
    for (int j = 0, n = batch.valueCount; j < n; j++) {
      least = Math.min(least, values[j]);
      greatest = Math.max(greatest, values[j]);
    }
    min = least;
    max = greatest;
  }
}
