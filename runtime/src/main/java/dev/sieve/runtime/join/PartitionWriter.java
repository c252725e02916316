package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import java.util.Arrays;
import java.util.List;

/**
 * Writes rows to the runs of their partitions. Split on its own, a batch would give each partition
 * a few rows, which cost more to hand over than to copy. So the rows are gathered until each
 * partition has about a batch of them.
 */
final class PartitionWriter implements Resource {
  /** The gathered rows take at most one part in this many of the free memory. */
  private static final int SHARE_OF_MEMORY = 6;

  private static final long MAX_BYTES = 4 << 20;

  private final List<SpillRun> runs;
  private final RowStore gathered;
  private final int batchSize;
  private final long maxBytes;
  private int[] partitions = new int[0];

  PartitionWriter(List<SpillRun> runs, SpilledColumns columns, Execution execution) {
    this.runs = runs;
    this.batchSize = execution.settings().batchSize();
    this.gathered = new RowStore(columns.used(), execution.memory().reserve(), batchSize);
    this.maxBytes = Math.min(MAX_BYTES, execution.memory().available() / SHARE_OF_MEMORY);
  }

  /** Takes a batch, and the partition of each of its positions. */
  void add(Batch batch, int[] assigned) {
    int size = gathered.size();
    if (partitions.length < size + batch.size()) {
      partitions = Arrays.copyOf(partitions, 2 * (size + batch.size()));
    }
    System.arraycopy(assigned, 0, partitions, size, batch.size());
    gathered.overdraw(batch);
    // A little less than a batch for each leaves room for those that get more than their share.
    if (gathered.size() >= runs.size() * (batchSize - batchSize / 8)
        || gathered.bytes() >= maxBytes) {
      write();
    }
  }

  /** Writes all rows so far, and frees the memory of the runs. */
  void flush() {
    write();
    runs.forEach(SpillRun::flush);
  }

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
    Column[] columns = gathered.columns();
    for (int p = 0, from = 0; p < runs.size(); p++) {
      while (from < ends[p]) {
        int count = Math.min(batchSize, ends[p] - from);
        Column[] part = new Column[columns.length];
        new Gather(Arrays.copyOfRange(sorted, from, from + count), count, false)
            .apply(columns, columns.length, part, 0);
        runs.get(p).add(new Batch(part, count));
        from += count;
      }
    }
    gathered.close();
  }
}
