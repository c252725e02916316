package dev.sieve.runtime.sort;

import com.google.common.math.LongMath;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import java.util.List;

/**
 * Takes rows, and gives them back in order. Equal rows keep the order in which they came. What does
 * not fit in memory goes to disk in sorted runs, which are merged. If only the first rows are
 * wanted, it holds about twice as many. One thread fills it.
 */
public final class Sorter implements Resource {
  /** A run of fewer bytes is not worth its file. */
  private static final long LEAST_RUN_BYTES = 32 << 10;

  /** A top-N that has a cutoff lets this many more rows gather before it moves that. */
  private static final int TRIM_ROWS = 1024;

  /** A row's number and the place of its slice, beside the slice itself. */
  private static final int SLICE_OVERHEAD = Integer.BYTES + Long.BYTES;

  /** A value that is compared as an object, beside what its key copies. */
  private static final int BOXED_BYTES = 160;

  private final List<SortKey> keys;
  private final SpilledColumns columns;
  private final long wanted;
  private final Execution execution;
  private final MemoryBudget.Reservation workspace;
  private final SortedRuns runs;
  private final Cutoff cutoff;
  private RowStore store;

  /** What {@link RowOrder} will need for the stored rows. */
  private long workspaceBytes;

  /** Creates a sorter of all rows. The columns include those of the keys. */
  public Sorter(List<SortKey> keys, SpilledColumns columns, Execution execution, NodeStats stats) {
    this(keys, columns, Long.MAX_VALUE, execution, stats);
  }

  /** Creates a sorter of the first {@code wanted} rows. */
  Sorter(
      List<SortKey> keys,
      SpilledColumns columns,
      long wanted,
      Execution execution,
      NodeStats stats) {
    this.keys = keys;
    this.columns = columns;
    this.wanted = wanted;
    this.execution = execution;
    this.workspace = execution.memory().reserve();
    this.runs = new SortedRuns(keys, columns, wanted, execution, stats);
    this.cutoff = new Cutoff(keys);
    this.store = newStore();
  }

  /** Adds rows, which need not stay readable afterwards. */
  public void add(Batch batch) {
    Batch rows = cutoff.before(batch, wanted);
    if (rows == null) {
      return;
    }
    long more = rows.size() * workspacePerRow(rows);
    if (!workspace.tryResize(workspaceBytes + more) || !store.tryAdd(rows)) {
      if (store.bytes() + workspaceBytes >= LEAST_RUN_BYTES) {
        spill();
      }
      workspace.overdraw(workspaceBytes + more);
      store.overdraw(rows);
    }
    workspaceBytes += more;
    if (cutoff.isSet() ? (store.size() - TRIM_ROWS) / 2 >= wanted : store.size() / 2 >= wanted) {
      trim();
    }
  }

  /** Whether all rows are in {@link #rows}, and none is on disk. */
  public boolean isInMemory() {
    return runs.isEmpty();
  }

  /** The rows in memory, unsorted. There is room for a {@link RowOrder} of them. */
  public RowStore rows() {
    return store;
  }

  /** Drops the rows in memory that a step drops. */
  public void retain(Stage.Step step) {
    BatchStream all = store.replay();
    replaceRows(Stage.of(() -> step).apply(all));
  }

  /** Ends the adding, and gives the rows. Each batch stays readable. */
  public BatchStream finish() {
    return finish(0);
  }

  /** The same, without the first few rows. */
  BatchStream finish(long skipped) {
    if (!runs.isEmpty()) {
      spill();
      return new RowRange(runs.merge(), skipped, wanted - skipped);
    }
    BatchStream sorted = sorted(skipped, execution.settings().batchSize());
    keepOnlyOrder();
    return sorted;
  }

  /** Gives back the room for sorting the rows in memory, but for that of their order. */
  public void keepOnlyOrder() {
    workspace.overdraw((Integer.BYTES + 1L) * store.size());
  }

  /** Drops, by the first key, rows that can no longer be among the wanted ones. */
  DynamicFilter cutoff() {
    return cutoff;
  }

  @Override
  public void close() {
    store.close();
    workspace.close();
    runs.close();
  }

  private BatchStream sorted(long skipped, int step) {
    int end = (int) Math.min(wanted, store.size());
    int from = (int) Math.min(skipped, end);
    int[] rows =
        new RowOrder(RowOrder.identity(store.size()), from, end, execution)
            .by(store.columns(), keys)
            .rows();
    return new SortedBatches(store.columns(), rows, from, end, step, execution).bounded();
  }

  private void spill() {
    if (store.size() > 0) {
      runs.add(sorted(0, runs.blockRows(store.size(), store.bytes())));
    }
    store.close();
    workspace.close();
    workspaceBytes = 0;
    runs.compact();
  }

  /** Keeps the wanted rows. They need not be in order for that, but for the last. */
  private void trim() {
    int count = (int) wanted;
    int[] rows =
        new RowOrder(RowOrder.identity(store.size()), count - 1, count, execution)
            .by(store.columns(), keys)
            .rows();
    cutoff.moveTo(store.columns(), rows[count - 1]);
    replaceRows(
        new SortedBatches(
                store.columns(), rows, 0, count, execution.settings().batchSize(), execution)
            .bounded());
  }

  private void replaceRows(BatchStream kept) {
    try (RowStore old = store) {
      store = newStore();
      for (Batch batch = kept.next(); batch != null; batch = kept.next()) {
        store.overdraw(batch);
      }
      workspaceBytes =
          LongMath.saturatedMultiply(workspaceBytes / Math.max(1, old.size()), store.size());
    }
    workspace.overdraw(workspaceBytes);
  }

  private RowStore newStore() {
    return new RowStore(columns.used(), workspace.part(), execution.settings().batchSize());
  }

  /**
   * Keys are sorted one at a time, so the most demanding one counts. For slices, a batch's first
   * row tells.
   */
  private long workspacePerRow(Batch batch) {
    long most = 0;
    for (SortKey key : keys) {
      Column column = batch.column(key.column());
      if (key.order().isBytes()) {
        int length =
            column.get(batch.rows()[0]) instanceof String text
                ? Math.min(text.length(), StringSort.SLICE_BYTES)
                : StringSort.SLICE_BYTES / 2;
        most = Math.max(most, SLICE_OVERHEAD + length);
      } else if (!key.order().isNumeric()) {
        most =
            Math.max(
                most, BOXED_BYTES + 3 * column.bytes(batch.rows(), batch.size()) / batch.size());
      }
    }
    return RowOrder.BYTES_PER_ROW + most;
  }
}
