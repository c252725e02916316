package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.aggregate.state.Measure;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.hash.Partitioner;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's groups: their keys, and the states of their functions.
 *
 * <p>When memory is refused, all of the groups go to disk, split by hash, and the table starts
 * again empty. A group may so have many states. At the end each partition is merged in a table of
 * its own, which spills in the same way, with another hash.
 */
final class GroupTable implements Resource {
  private final List<GroupKey> keys;
  private final List<KeyType> types;
  private final List<List<Measure>> measures;
  private final Context context;
  private final NodeStats stats;
  private final GroupPartitions partitions;
  private final int level;
  private final Aggregation aggregation;
  private final MemoryBudget.Reservation memory;

  /** Where the keys are in a batch of {@link #groups}. */
  private final int[] keyColumns;

  /** Where the keys are in a batch of the input. */
  private final int[] inputColumns;

  private final GroupIds table;
  private int[] ids = new int[0];

  /** The table of the partition that is being read. */
  private @Nullable GroupTable partition;

  /** Creates a table. One without keys has its one group from the start. */
  GroupTable(List<GroupKey> keys, List<List<Measure>> measures, Context context, NodeStats stats) {
    this(keys, measures, context, stats, new GroupPartitions(context.execution(), stats), 0);
  }

  private GroupTable(
      List<GroupKey> keys,
      List<List<Measure>> measures,
      Context context,
      NodeStats stats,
      GroupPartitions partitions,
      int level) {
    this.keys = keys;
    this.types = keys.stream().map(GroupKey::type).toList();
    this.measures = measures;
    this.context = context;
    this.stats = stats;
    this.partitions = partitions;
    this.level = level;
    this.aggregation = new Aggregation(measures, keys.isEmpty());
    this.memory = context.execution().memory().reserve();
    this.keyColumns =
        IntStream.range(aggregation.width(), aggregation.width() + keys.size()).toArray();
    this.inputColumns = keys.stream().mapToInt(GroupKey::column).toArray();
    this.table = new GroupIds(types, context, memory);
    aggregation.grow(size());
  }

  /** An empty table for another thread, which this one will {@link #absorb}. */
  GroupTable sibling() {
    return new GroupTable(keys, measures, context, stats, partitions, level);
  }

  Aggregation aggregation() {
    return aggregation;
  }

  /** Where a key is in a batch of {@link #groups}. */
  int keyColumn(int key) {
    return keyColumns[key];
  }

  boolean isEmpty() {
    return size() == 0 && !hasSpilled();
  }

  boolean hasSpilled() {
    return !partitions.runs().isEmpty();
  }

  /**
   * The group of each row of the input, which is added if it is new. The next call reuses the
   * array.
   */
  int[] add(Batch batch) {
    return add(batch, inputColumns);
  }

  /** The same, for a batch that has the keys in other columns. */
  int[] add(Batch batch, int[] columns) {
    int count = batch.size();
    Column[] values = prepare(batch, columns);
    if (keys.isEmpty()) {
      return ids;
    }
    // Spilling fewer groups than a batch has would free next to nothing, and might never end.
    boolean small = size() < context.settings().batchSize();
    if (small
        || !memory.tryResize(aggregation.bytes(size() + count))
        || !table.apply(GroupIds.Access.TRY_ADD, values, batch.rows(), count, ids)) {
      if (!small) {
        spill();
      }
      table.apply(GroupIds.Access.ADD, values, batch.rows(), count, ids);
      memory.overdraw(aggregation.bytes(size()));
    }
    aggregation.grow(size());
    return ids;
  }

  /** The group of each row among those in memory, or {@link KeyTable#ABSENT}. */
  int[] find(Batch batch) {
    Column[] values = prepare(batch, inputColumns);
    if (!keys.isEmpty()) {
      table.apply(GroupIds.Access.FIND, values, batch.rows(), batch.size(), ids);
    }
    return ids;
  }

  /** Takes over the groups of a {@link #sibling}. */
  void absorb(GroupTable other) {
    if (hasSpilled()) {
      other.spill();
    } else {
      merge(other.inMemory());
    }
    other.release();
  }

  /** Ends the adding, and gives each group once: its states, and then its keys. */
  BatchStream groups() {
    if (!hasSpilled()) {
      stats.add(NodeStats.Counter.BUILD_BYTES, table.bytes() + memory.bytes());
      return inMemory();
    }
    spill();
    partitions.runs().forEach(SpillRun::flush);
    Iterator<SpillRun> runs = partitions.runs().iterator();
    return new BatchStream() {
      private BatchStream current = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && runs.hasNext()) {
          current = groupsOf(runs.next());
          batch = current.next();
        }
        return batch;
      }
    };
  }

  @Override
  public void close() {
    try (partitions) {
      release();
      closePartition();
    }
  }

  private BatchStream groupsOf(SpillRun run) {
    closePartition();
    try (run) {
      if (run.rows() == 0) {
        return () -> null;
      }
      GroupTable next =
          new GroupTable(
              keys,
              measures,
              context,
              stats,
              new GroupPartitions(context.execution(), stats),
              level + 1);
      partition = next;
      next.merge(run.read());
      return next.groups();
    }
  }

  private void merge(BatchStream others) {
    for (Batch batch = others.next(); batch != null; batch = others.next()) {
      context.execution().checkStop();
      int[] groups = add(batch, keyColumns);
      for (int feed = 0; feed < measures.size(); feed++) {
        aggregation.merge(feed, batch, groups);
      }
    }
  }

  private void spill() {
    List<SpillRun> runs = partitions.open(aggregation.width(), keys);
    Partitioner partitioner = new Partitioner(types, keyColumns, runs.size(), level);
    BatchStream groups = inMemory();
    for (Batch batch = groups.next(); batch != null; batch = groups.next()) {
      context.execution().checkStop();
      SpillRun.addEach(runs, partitioner.split(batch));
    }
    release();
  }

  private BatchStream inMemory() {
    int size = size();

    return new BatchStream() {
      private int from;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(size - from, context.settings().batchSize());
        if (count == 0) {
          return null;
        }
        Column[] columns = new Column[aggregation.width() + keys.size()];
        aggregation.copy(from, count, columns);
        if (!keys.isEmpty()) {
          table.copy(from, count, columns, aggregation.width());
        }
        from += count;
        return new Batch(columns, count);
      }
    };
  }

  private Column[] prepare(Batch batch, int[] columns) {
    if (ids.length < batch.size()) {
      ids = new int[batch.size()];
    }
    Column[] values = new Column[columns.length];
    Arrays.setAll(values, key -> batch.column(columns[key]));
    return values;
  }

  private int size() {
    return keys.isEmpty() ? 1 : table.size();
  }

  private void release() {
    table.close();
    aggregation.clear();
    memory.close();
  }

  private void closePartition() {
    if (partition != null) {
      partition.close();
      partition = null;
    }
  }
}
