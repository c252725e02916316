package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The groups that a table has spilled, split by the hash of their keys. Its threads share it. */
final class GroupPartitions implements Resource {
  /**
   * One split serves 32 times the groups that fit in memory, and leaves each run's blocks large
   * enough for a disk.
   */
  static final int COUNT = 32;

  private final Execution execution;
  private final NodeStats stats;
  private List<SpillRun> runs = List.of();

  GroupPartitions(Execution execution, NodeStats stats) {
    this.execution = execution;
    this.stats = stats;
  }

  /** The runs, or none if nothing was spilled. */
  synchronized List<SpillRun> runs() {
    return runs;
  }

  /** The runs, for batches that have this many columns of states and then the keys. */
  synchronized List<SpillRun> open(int stateColumns, List<GroupKey> keys) {
    if (runs.isEmpty()) {
      List<String> names =
          new ArrayList<>(Collections.nCopies(stateColumns, "of an aggregate function"));
      keys.forEach(key -> names.add(key.name()));
      List<Integer> all = IntStream.range(0, names.size()).boxed().toList();
      runs = execution.spill(COUNT, new SpilledColumns(all, names), stats);
      stats.add(NodeStats.Counter.PARTITIONS, COUNT);
      stats.record(NodeStats.Choice.LAYOUT, "spilled");
    }
    return runs;
  }

  @Override
  public synchronized void close() {
    Resources all = new Resources();
    runs.forEach(all::add);
    runs = List.of();
    all.close();
  }
}
