package dev.sieve.runtime.hash;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.set.KeyRange;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the table for one 64-bit key: a {@link DirectTable} if the keys are dense, and else a
 * {@link HashedTable}. It looks again each time the table has to grow, so keys that turn out dense
 * are hardly hashed.
 */
final class LongTableBuilder implements IdTable.Builder {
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
  @Override
  public @Nullable KeyRange range() {
    return KeyRange.between(min, max);
  }

  /** Whether the keys so far call for a direct table. */
  boolean isDense() {
    return isDense(size());
  }

  @Override
  public boolean insert(KeyBatch batch, int[] ids, Claim claim) {
    batch.packValues();
    long oldMin = min;
    long oldMax = max;
    widenRange(batch);
    int needed = size() + batch.liveCount;
    KeyRange range = range();
    if ((table == null || !table.holds(needed, range))
        && !grow(needed, rows + batch.liveCount, range, claim)) {
      min = oldMin;
      max = oldMax;
      return false;
    }
    rows += batch.liveCount;
    requireNonNull(table).insert(batch, ids);
    return true;
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    if (table == null) {
      Arrays.fill(ids, 0, batch.size, ABSENT);
    } else {
      table.find(batch, ids);
    }
  }

  @Override
  public String strategy() {
    return table == null ? "PRIMITIVE" : table.strategy();
  }

  /** The keys in any order, as integers or as the bits of floating-point numbers. */
  Column words(boolean floats) {
    long[] words = new long[size()];
    int[] count = {0};
    if (table != null) {
      table.forEach((key, id) -> words[count[0]++] = key);
    }
    byte[] nulls = null;
    if (count[0] < words.length) {
      nulls = new byte[words.length];
      nulls[count[0]] = 1;
    }
    return floats
        ? new DoubleColumn(ValueType.DOUBLE, words, nulls)
        : new LongColumn(ValueType.LONG, words, nulls);
  }

  /** Moves the keys to the table that suits them, unless the memory for that is lacking. */
  @Override
  public IdTable finish() {
    if (table == null) {
      hashed(1, Claim.OVERDRAW);
    } else if (isDense()) {
      KeyRange range = requireNonNull(range());
      long bytes = DirectTable.bytes(range, demand.numbered());
      boolean isExact = table instanceof DirectTable && bytes == memory.bytes();
      if (!isExact && budget.fits(bytes)) {
        direct(range, Claim.OVERDRAW);
      }
    } else if ((!(table instanceof HashedTable hashed)
            || TableDemand.isWasteful(hashed.capacity(), size()))
        && budget.fits(HashedTable.bytes(size(), demand.numbered()))) {
      hashed(Math.max(1, size()), Claim.OVERDRAW);
    }
    if (table instanceof HashedTable hashed) {
      hashed.makeScreen();
    }
    return requireNonNull(table);
  }

  private boolean isDense(int keys) {
    KeyRange range = range();
    return range != null
        && range.span() <= Math.min(MAX_SPAN, Math.max(SHORT_SPAN, (long) MAX_SPAN_PER_KEY * keys));
  }

  @Override
  public int size() {
    return table == null ? 0 : table.size();
  }

  private boolean grow(int needed, long rowsSoFar, @Nullable KeyRange range, Claim claim) {
    int capacity = demand.capacity(needed, rowsSoFar);
    if (range == null || range.span() > MAX_SPAN) {
      return hashed(capacity, claim);
    }
    // Room on both sides keeps the cost of growing linear. Offsets wrap around, so the start may.
    KeyRange roomy =
        needed == demand.rows()
            ? range
            : new KeyRange(range.min() - range.span() / 2, 2 * range.span());
    long bytes = DirectTable.bytes(roomy, demand.numbered());
    boolean promising =
        range.span() <= SHORT_SPAN || bytes <= (long) PROMISING_BYTES_PER_KEY * needed;
    boolean direct =
        bytes <= HashedTable.bytes(capacity, demand.numbered())
            || (promising && bytes <= demand.gambleBytes() && budget.fits(bytes));
    return direct ? direct(roomy, claim) : hashed(capacity, claim);
  }

  private boolean direct(KeyRange range, Claim claim) {
    boolean numbered = demand.numbered();
    return moveTo(
        claim, DirectTable.bytes(range, numbered), () -> new DirectTable(range, numbered));
  }

  private boolean hashed(int capacity, Claim claim) {
    boolean numbered = demand.numbered();
    return moveTo(
        claim,
        HashedTable.bytes(capacity, numbered),
        () -> new HashedTable(hash, capacity, numbered));
  }

  private boolean moveTo(Claim claim, long bytes, Supplier<LongTable> empty) {
    if (!claim.resize(memory, memory.bytes() + bytes)) {
      return false;
    }
    LongTable next = empty.get();
    if (table != null) {
      next.replace(table);
    }
    table = next;
    memory.resize(bytes);
    return true;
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
