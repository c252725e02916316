package dev.sieve.runtime.join;

import com.google.common.collect.Iterables;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.BatchStream;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ColumnStore;
import dev.sieve.runtime.vector.Gather;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The used columns of some rows, copied out of their batches. */
final class RowStore implements Intake, Resource {
  private static final int MAX_ROWS = Integer.MAX_VALUE - Settings.MAX_BATCH_SIZE;

  /** Below this, copying costs more than spare room does, so the stores double. */
  private static final int LARGE = 1 << 17;

  /** Small stores grow by up to this factor to reach the expected size. */
  private static final int LEAP = 16;

  private final List<Integer> used;
  private final Context context;
  private final MemoryBudget.Reservation memory;
  private final List<ColumnStore> stores = new ArrayList<>();
  private Column[] columns;
  private int size;
  private int capacity;
  private int expected;

  RowStore(List<Integer> used, Context context) {
    this.used = used;
    this.context = context;
    this.memory = context.execution().memory().reserve();
    this.columns = new Column[used.isEmpty() ? 0 : Iterables.getLast(used) + 1];
    Arrays.fill(columns, Column.NULL);
  }

  int size() {
    return size;
  }

  @Override
  public long bytes() {
    return memory.bytes();
  }

  /** Lets the stores grow to this size in fewer steps. The number may be wrong. */
  void expect(int rows) {
    expected = rows;
  }

  /** The columns, whose row numbers run up to {@link #size}. */
  Column[] columns() {
    return columns;
  }

  @Override
  public void add(Batch batch) {
    if (size == 0) {
      createStores(batch);
    }
    if (batch.size() > capacity - size) {
      grow(size + (long) batch.size());
    }
    for (int i = 0; i < stores.size(); i++) {
      stores.get(i).write(size, batch.column(used.get(i)), batch.rows(), batch.size());
    }
    size += batch.size();
    account();
  }

  /** The rows as batches again. */
  BatchStream replay() {
    return new BatchStream() {
      private int from;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(size - from, context.settings().batchSize());
        if (count <= 0) {
          return null;
        }
        context.execution().checkStop();
        Column[] slice = new Column[columns.length];
        Gather.range(from, count).apply(columns, columns.length, slice, 0);
        from += count;
        return new Batch(slice, count);
      }
    };
  }

  @Override
  public void close() {
    stores.clear();
    Arrays.fill(columns, Column.NULL);
    size = 0;
    memory.close();
  }

  private void createStores(Batch batch) {
    columns = new Column[batch.columns().length];
    Arrays.fill(columns, Column.NULL);
    for (int column : used) {
      ColumnStore store = batch.column(column).newStore();
      stores.add(store);
      columns[column] = store;
    }
  }

  private void grow(long needed) {
    if (needed > MAX_ROWS) {
      throw new SieveException(
          SieveException.Reason.OUT_OF_MEMORY,
          "A join cannot build more than " + MAX_ROWS + " rows");
    }
    long usual = Math.max(needed, capacity + (long) (capacity < LARGE ? capacity : capacity / 2));
    boolean toTheEnd = needed <= expected && (usual >= expected || mayLeap(needed));
    capacity = (int) Math.min(MAX_ROWS, toTheEnd ? expected : usual);
    account();
    stores.forEach(store -> store.resize(capacity));
  }

  private boolean mayLeap(long needed) {
    return expected <= Math.min(needed * LEAP, LARGE)
        && (long) expected * stores.stream().mapToInt(ColumnStore::slotBytes).sum()
            <= context.execution().memory().stake();
  }

  private void account() {
    long bytes = 0;
    for (ColumnStore store : stores) {
      bytes += (long) capacity * store.slotBytes() + store.valueBytes();
    }
    memory.resize(bytes);
  }
}
