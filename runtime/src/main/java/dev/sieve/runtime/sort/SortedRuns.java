package dev.sieve.runtime.sort;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;

/** The sorted runs that a {@link Sorter} has on disk. Whenever there are many, it merges them. */
final class SortedRuns implements Resource {
  private static final int LEAST_FAN_IN = 2;

  /** A block as it is read, and its rows as they are sorted. */
  private static final int BLOCK_COPIES = 2;

  /** Each run of a merge holds a file open. */
  private static final int MAX_FAN_IN = 96;

  /** A smaller block costs more in system calls than it saves in passes. */
  private static final long LEAST_BLOCK_BYTES = 8 << 10;

  private final List<SortKey> keys;
  private final SpilledColumns columns;
  private final long wanted;
  private final Execution execution;
  private final NodeStats stats;
  private final List<Run> runs = new ArrayList<>();
  private final Resources open = new Resources();
  private int blockRows;
  private long largestBlock = 1;

  /** {@code merges} says how often its rows have been merged. */
  private record Run(SpillRun rows, int merges) {}

  /** No run needs more than the {@code wanted} rows. */
  SortedRuns(
      List<SortKey> keys,
      SpilledColumns columns,
      long wanted,
      Execution execution,
      NodeStats stats) {
    this.keys = keys;
    this.columns = columns;
    this.wanted = wanted;
    this.execution = execution;
    this.stats = stats;
    this.blockRows = execution.settings().batchSize();
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /**
   * Learns that this many rows fill the memory, and returns how many to put in a block. A merge
   * holds each run's block twice, so that one of the most runs fits too.
   */
  int blockRows(int rows, long bytes) {
    long least = Math.max(1, LEAST_BLOCK_BYTES * rows / Math.max(1, bytes));
    blockRows = (int) Math.min(Math.max(least, rows / (2 * MAX_FAN_IN)), blockRows);
    return blockRows;
  }

  /** Writes a run, with a block for each batch. */
  void add(BatchStream sorted) {
    runs.add(write(sorted, 0));
    stats.add(NodeStats.Counter.PARTITIONS, 1);
    stats.record(NodeStats.Choice.LAYOUT, "spilled");
  }

  /** Merges the newest runs while enough of them are alike. It needs the memory of a run. */
  void compact() {
    int fanIn = fanIn();
    while (runs.size() >= fanIn
        && runs.get(runs.size() - fanIn).merges == Iterables.getLast(runs).merges) {
      mergeNewest(fanIn);
    }
  }

  /** All rows, in order. */
  BatchStream merge() {
    int fanIn = fanIn();
    while (runs.size() > fanIn) {
      mergeNewest(Math.min(fanIn, runs.size() - fanIn + 1));
    }
    RunMerge merge = merge(runs);
    open.add(merge);
    return merge;
  }

  @Override
  public void close() {
    runs.clear();
    open.close();
  }

  /** As many runs as there is room for, but no more than there are. */
  private int fanIn() {
    int count = Math.min(MAX_FAN_IN, runs.size() + 1);
    try (MemoryBudget.Reservation trial = execution.memory().reserve()) {
      while (count > LEAST_FAN_IN && !trial.tryResize(BLOCK_COPIES * largestBlock * count)) {
        count -= Math.max(1, count / 4);
      }
    }
    return Math.max(LEAST_FAN_IN, count);
  }

  private void mergeNewest(int count) {
    List<Run> newest = runs.subList(runs.size() - count, runs.size());
    Run merged;
    try (RunMerge merge = merge(newest)) {
      merged = write(merge, newest.get(0).merges + 1);
    }
    newest.forEach(run -> run.rows.close());
    newest.clear();
    runs.add(merged);
  }

  private RunMerge merge(List<Run> some) {
    return new RunMerge(
        Lists.transform(some, Run::rows), keys, columns.used(), blockRows, execution);
  }

  private Run write(BatchStream sorted, int merges) {
    SpillRun run = execution.spill(1, columns, stats).get(0);
    open.add(run);
    long unwritten = 0;
    for (Batch batch; run.rows() < wanted && (batch = sorted.next()) != null; ) {
      if (unwritten + batch.size() > blockRows) {
        run.flush();
        unwritten = 0;
      }
      if (unwritten == 0 && batch.size() > blockRows / 2) {
        run.write(batch);
      } else {
        run.add(batch);
        unwritten += batch.size();
      }
    }
    run.flush();
    largestBlock = Math.max(largestBlock, run.largestBlock());
    return new Run(run, merges);
  }
}
