package dev.sieve.runtime.window;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.hash.Partitioner;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows of a window. If they do not fit they go to disk, split by the hash of their
 * partition keys, and each part is taken by a run of its own. One partition must fit in the heap.
 */
final class WindowRun implements Resource {
  /** One split serves this many times the rows that fit in memory. */
  private static final int PARTS = 32;

  /** A row's place in the order, and in the array that is sorted. */
  private static final int ROW_BYTES = 32;

  /** A boxed sort key or result, and the reference to it. */
  private static final int VALUE_BYTES = 28;

  private final WindowOperator window;
  private final Context context;
  private final int level;
  private final boolean splittable;
  private final MemoryBudget.Reservation working;
  private final RowStore store;
  private final Resources files = new Resources();
  private List<SpillRun> parts = List.of();

  /** The run of the part that is being read. */
  private @Nullable WindowRun part;

  WindowRun(WindowOperator window, Context context, int level, boolean splittable) {
    this.window = window;
    this.context = context;
    this.level = level;
    this.splittable = splittable;
    this.working = context.execution().memory().reserve();
    this.store =
        new RowStore(window.columns().used(), working.part(), context.settings().batchSize());
  }

  void read(BatchStream input) {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      long bytes =
          (store.size() + (long) batch.size())
              * (ROW_BYTES
                  + (long) VALUE_BYTES * (window.orderKeys().size() + window.functions().size()));
      if (!splittable || store.size() < context.settings().batchSize()) {
        working.overdraw(bytes);
        store.overdraw(batch);
      } else if (!working.tryResize(bytes) || !store.tryAdd(batch)) {
        spill(batch, input);
        return;
      }
    }
  }

  /** Gives the rows with their results. */
  BatchStream finish() {
    if (parts.isEmpty()) {
      return new WindowRows(window, store, context);
    }
    long rows = parts.stream().mapToLong(SpillRun::rows).sum();
    Iterator<SpillRun> remaining = parts.iterator();
    return new BatchStream() {
      private BatchStream current = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && remaining.hasNext()) {
          current = take(remaining.next(), rows);
          batch = current.next();
        }
        return batch;
      }
    };
  }

  @Override
  public void close() {
    try (files) {
      closePart();
      store.close();
      working.close();
    }
  }

  /** Writes the stored rows, one batch, and the rest of the input. */
  private void spill(Batch refused, BatchStream rest) {
    NodeStats stats = context.execution().stats(window.nodeId());
    parts = context.execution().spill(PARTS, window.columns(), stats);
    parts.forEach(files::add);
    stats.add(NodeStats.Counter.PARTITIONS, PARTS);
    stats.record(NodeStats.Choice.LAYOUT, "spilled");
    Partitioner partitioner =
        new Partitioner(
            window.partitionKeys().stream().map(GroupKey::type).toList(),
            window.partitionKeys().stream().mapToInt(GroupKey::column).toArray(),
            PARTS,
            level);
    write(store.replay(), partitioner);
    store.close();
    working.close();
    write(refused, partitioner);
    write(rest, partitioner);
    parts.forEach(SpillRun::flush);
  }

  private void write(BatchStream batches, Partitioner partitioner) {
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      write(batch, partitioner);
    }
  }

  private void write(Batch batch, Partitioner partitioner) {
    context.execution().checkStop();
    SpillRun.addEach(parts, partitioner.split(batch));
  }

  private BatchStream take(SpillRun rows, long ofAll) {
    closePart();
    try (rows) {
      if (rows.rows() == 0) {
        return () -> null;
      }
      // A part that got all of the rows is likely one partition, which no hash divides.
      WindowRun next = new WindowRun(window, context, level + 1, rows.rows() < ofAll);
      part = next;
      next.read(rows.read());
      return next.finish();
    }
  }

  private void closePart() {
    if (part != null) {
      part.close();
      part = null;
    }
  }
}
