package dev.sieve.runtime.partition;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.List;

/**
 * Writes one thread's rows to their partitions. Split on its own, a batch would give each partition
 * a few rows, which cost more to write and to read than to copy. So the rows are gathered until
 * each partition has about a batch of them, or they have taken their share of the memory.
 */
public final class PartitionWriter implements Resource {
  /** The rows that all threads gather take one part in this many of the free memory. */
  private static final int SHARE_OF_MEMORY = 6;

  private static final long LEAST_BYTES = 128 << 10;
  private static final long MOST_BYTES = 4 << 20;

  /** Fewer rows are written before a worker has been woken. */
  private static final long LEAST_SHARED_BYTES = 512 << 10;

  private final List<SpillRun> runs;
  private final SpilledPartitions.Assignment assignment;
  private final Execution execution;
  private final RowStore gathered;
  private final int batchSize;
  private long maxBytes;
  private int[] assigned = new int[0];
  private int[] partitions = new int[0];

  PartitionWriter(
      List<SpillRun> runs,
      SpilledColumns columns,
      SpilledPartitions.Assignment assignment,
      Execution execution) {
    this.runs = runs;
    this.assignment = assignment;
    this.execution = execution;
    this.batchSize = execution.settings().batchSize();
    this.gathered = new RowStore(columns.used(), execution.memory().reserve(), batchSize);
  }

  /** Takes a bounded batch, which need not stay readable afterwards. */
  public void add(Batch batch) {
    execution.checkStop();
    int size = gathered.size();
    if (size == 0) {
      long share =
          execution.memory().available() / SHARE_OF_MEMORY / execution.settings().threads();
      maxBytes = Math.max(LEAST_BYTES, Math.min(MOST_BYTES, share));
    }
    if (assigned.length < batch.size()) {
      assigned = new int[batch.size()];
    }
    if (partitions.length < size + batch.size()) {
      partitions = Arrays.copyOf(partitions, 2 * (size + batch.size()));
    }
    assignment.assign(batch, assigned);
    System.arraycopy(assigned, 0, partitions, size, batch.size());
    gathered.overdraw(batch);
    // A little less than a batch for each leaves room for those that get more than their share.
    if (gathered.size() >= runs.size() * (batchSize - batchSize / 8)
        || gathered.bytes() >= maxBytes) {
      write();
    }
  }

  /** Takes all of a stream's batches, which it bounds. */
  public void addAll(BatchStream batches) {
    BatchStream bounded = batches.bounded();
    for (Batch batch = bounded.next(); batch != null; batch = bounded.next()) {
      add(batch);
    }
  }

  /** Writes all rows so far, and frees their memory. More may be added afterwards. */
  public void flush() {
    write();
    partitions = new int[0];
  }

  /** Drops the rows that have not been written. */
  @Override
  public void close() {
    gathered.close();
  }

  private void write() {
    int size = gathered.size();
    int[] ends = new int[runs.size() + 1];
    for (int row = 0; row < size; row++) {
      ends[partitions[row] + 1]++;
    }
    for (int p = 1; p < ends.length; p++) {
      ends[p] += ends[p - 1];
    }
    int[] sorted = new int[size];
    for (int row = 0; row < size; row++) {
      sorted[ends[partitions[row]]++] = row;
    }
    if (gathered.bytes() >= LEAST_SHARED_BYTES && !hasObjects()) {
      execution.scheduler().forEach(runs.size(), p -> write(p, sorted, ends));
    } else {
      for (int p = 0; p < runs.size(); p++) {
        write(p, sorted, ends);
      }
    }
    gathered.close();
  }

  /** Writing an object may call the host's code, which is for the caller's thread. */
  private boolean hasObjects() {
    return Arrays.stream(gathered.columns())
        .anyMatch(column -> column != Column.NULL && column.type() == ValueType.OBJECT);
  }

  private void write(int partition, int[] sorted, int[] ends) {
    Column[] columns = gathered.columns();
    for (int from = partition == 0 ? 0 : ends[partition - 1];
        from < ends[partition];
        from += batchSize) {
      int count = Math.min(batchSize, ends[partition] - from);
      Column[] part = new Column[columns.length];
      new Gather(Arrays.copyOfRange(sorted, from, from + count), count, false)
          .apply(columns, columns.length, part, 0);
      runs.get(partition).write(new Batch(part, count));
    }
  }
}
