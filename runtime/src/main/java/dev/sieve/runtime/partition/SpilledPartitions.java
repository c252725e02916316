package dev.sieve.runtime.partition;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.hash.Partitioner;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.KeyType;
import java.util.List;
import java.util.function.Supplier;

/**
 * Rows on disk, split into partitions that share a file. Each thread adds its rows through a {@link
 * PartitionWriter}. The rows of one writer keep their order within a partition.
 */
public final class SpilledPartitions implements Resource {
  /**
   * With more partitions, each one's share of the gathered rows gets too small to write quickly.
   */
  public static final int FAN_OUT = 32;

  private final SpilledColumns columns;
  private final Supplier<Assignment> assignments;
  private final Execution execution;
  private final List<SpillRun> runs;
  private final Resources resources = new Resources();

  /** Tells one writer where rows go. */
  @FunctionalInterface
  public interface Assignment {
    /** Writes the partition of each position of a batch. */
    void assign(Batch batch, int[] into);
  }

  /** Starts some empty partitions, whose bytes count for a node. */
  public SpilledPartitions(
      SpilledColumns columns,
      int count,
      Supplier<Assignment> assignments,
      Execution execution,
      NodeStats stats) {
    this.columns = columns;
    this.assignments = assignments;
    this.execution = execution;
    this.runs = execution.spill(count, columns, stats);
    runs.forEach(resources::add);
  }

  /**
   * Splits by the hash of some keys. Splits with the same types, count and level agree.
   *
   * @param level how often the rows have been split before. Each level has its own hash function
   */
  public static Supplier<Assignment> byHash(
      List<KeyType> types, int[] keyColumns, int count, int level) {
    return () -> new Partitioner(types, keyColumns, count, level)::assign;
  }

  /** A writer for one thread. It is closed with the partitions, at the latest. */
  public synchronized PartitionWriter newWriter() {
    PartitionWriter writer = new PartitionWriter(runs, columns, assignments.get(), execution);
    resources.add(writer);
    return writer;
  }

  /**
   * The partitions, which have all rows once every writer is flushed. Threads may read them at the
   * same time, and close each when it is done with.
   */
  public List<SpillRun> runs() {
    return runs;
  }

  @Override
  public synchronized void close() {
    resources.close();
  }
}
