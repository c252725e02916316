package dev.sieve.runtime.store;

import com.google.common.collect.Iterables;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The used columns of some rows, copied out of their batches. One thread fills it. */
public final class RowStore implements Resource {
  private static final int MAX_ROWS = Integer.MAX_VALUE - Settings.MAX_BATCH_SIZE;

  private final List<Integer> used;
  private final MemoryBudget.Reservation memory;
  private final int batchSize;
  private final List<ColumnStore> stores = new ArrayList<>();
  private Column[] empty;
  private Column[] columns;
  private int size;

  /**
   * Creates a store, which closes its reservation with itself.
   *
   * @param used the columns to keep, in ascending order
   * @param batchSize the most rows in a batch of {@link #replay}
   */
  public RowStore(List<Integer> used, MemoryBudget.Reservation memory, int batchSize) {
    this.used = used;
    this.memory = memory;
    this.batchSize = batchSize;
    this.empty = Column.nulls(used.isEmpty() ? 0 : Iterables.getLast(used) + 1);
    this.columns = empty;
  }

  public int size() {
    return size;
  }

  public long bytes() {
    return memory.bytes();
  }

  /** The columns, whose row numbers run up to {@link #size}. */
  public Column[] columns() {
    return columns;
  }

  /** Adds rows, or throws if they do not fit. */
  public void add(Batch batch) {
    memory.resize(bytesWith(batch));
    append(batch);
    memory.resize(bytesFor(size));
  }

  /**
   * Adds rows, unless their holder must spill. The values of the last batch may overdraw the
   * budget.
   */
  public boolean tryAdd(Batch batch) {
    if (batch.size() > MAX_ROWS - size || !memory.tryResize(bytesWith(batch))) {
      return false;
    }
    overdraw(batch);
    return true;
  }

  /** Adds rows without which a spilling operator cannot go on. */
  public void overdraw(Batch batch) {
    append(batch);
    memory.overdraw(bytesFor(size));
  }

  /** The rows as bounded batches again. */
  public BatchStream replay() {
    return new BatchStream() {
      private int from;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(size - from, batchSize);
        if (count <= 0) {
          return null;
        }
        from += count;
        return slice(from - count, count);
      }
    }.bounded();
  }

  /** Some consecutive rows, no more than a batch may have. They may take any number of bytes. */
  public Batch slice(int from, int count) {
    if (from == 0) {
      return new Batch(columns, count);
    }
    Column[] slice = new Column[columns.length];
    Gather.range(from, count).apply(columns, columns.length, slice, 0);
    return new Batch(slice, count);
  }

  /** Lets go of the rows. Batches of them stay readable, and the store may be filled again. */
  @Override
  public void close() {
    stores.clear();
    columns = empty;
    size = 0;
    memory.close();
  }

  /**
   * The slots for a batch's rows are known beforehand. Its values are taken to be like those so
   * far.
   */
  private long bytesWith(Batch batch) {
    createStores(batch);
    long now = memory.bytes();
    return Math.max(
        bytesFor(size + (long) batch.size()),
        size == 0 ? 0 : now + now / size * Math.min(size, batch.size()));
  }

  private long bytesFor(long rows) {
    long bytes = 0;
    for (ColumnStore store : stores) {
      bytes += store.bytes(rows);
    }
    return bytes;
  }

  private void append(Batch batch) {
    if (batch.size() > MAX_ROWS - size) {
      throw new SieveException(
          SieveException.Reason.OUT_OF_MEMORY,
          "An operator cannot keep more than " + MAX_ROWS + " rows in memory");
    }
    createStores(batch);
    for (int i = 0; i < stores.size(); i++) {
      stores.get(i).append(batch.column(used.get(i)), batch.rows(), batch.size());
    }
    size += batch.size();
    long boxed = 0;
    for (ColumnStore store : stores) {
      boxed += store.boxedBytes();
      memory.expectValuesOf(store.maxBytes() == Column.UNKNOWN_BYTES ? 0 : store.maxBytes());
    }
    if (boxed > 0) {
      memory.setBoxed(boxed);
    }
  }

  private void createStores(Batch batch) {
    if (size > 0 || !stores.isEmpty()) {
      return;
    }
    empty = Column.nulls(batch.columns().length);
    columns = empty.clone();
    for (int column : used) {
      ColumnStore store = ColumnStore.like(batch.column(column));
      stores.add(store);
      columns[column] = store;
    }
  }
}
