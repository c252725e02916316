package dev.sieve.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.partition.PartitionWriter;
import dev.sieve.runtime.partition.SpilledPartitions;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.Sorter;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.KeyType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Groups with the states of their mergeable functions. Each thread fills a {@link GroupShard}, and
 * the groups come out in the order of their first rows, whatever the threads and the memory.
 *
 * <p>A shard that is refused memory writes its groups to partitions on disk, so a group may have
 * many states. At the end each partition is merged in a table of its own, which spills in the same
 * way with another hash, and a sort restores the order.
 */
final class GroupTable implements Resource {
  static final ValueOrder PLACE_ORDER = new ValueOrder(ValueOrder.Kind.INTEGER, null);

  /** A statement may have hundreds of tables, and each keeps this much if it must. */
  private static final long LEAST_SPILLED_BYTES = 32 << 10;

  /** A thread merges one partition at a time, which may so keep as much as a batch. */
  private static final long LEAST_SPILLED_PARTITION_BYTES = Batch.MAX_BYTES;

  final List<GroupKey> keys;
  final List<List<AggregateFunction.Mergeable>> functions;
  private final Context context;
  private final NodeStats stats;
  private final int level;
  private final List<GroupShard> shards = new ArrayList<>();
  private final Resources resources = new Resources();
  private volatile @Nullable SpilledPartitions partitions;
  private boolean partitionOfAnother;

  /** Creates a table. {@code level} tells how often its rows have been split by their keys. */
  GroupTable(
      List<GroupKey> keys,
      List<List<AggregateFunction.Mergeable>> functions,
      int level,
      Context context,
      NodeStats stats) {
    this.keys = keys;
    this.functions = functions;
    this.context = context;
    this.stats = stats;
    this.level = level;
  }

  /** The shard of the first thread, the second and so on. */
  synchronized GroupShard shard(int index) {
    while (shards.size() <= index) {
      shards.add(hold(new GroupShard(this, context)));
    }
    return shards.get(index);
  }

  /** Any shard's, for the layout of a batch of groups and the results that it gives. */
  Aggregation aggregation() {
    return shard(0).aggregation();
  }

  List<KeyType> keyTypes() {
    return keys.stream().map(GroupKey::type).toList();
  }

  boolean hasSpilled() {
    return partitions != null;
  }

  /** Puts the groups in memory into one shard, to which later rows may be added. */
  GroupShard consolidate() {
    if (hasSpilled()) {
      shards.forEach(GroupShard::spill);
    } else if (shards.size() > 1) {
      List<GroupShard> others = List.copyOf(shards);
      shards.clear();
      shard(0).merge(ShardMerge.inOrder(others, context));
      others.forEach(GroupShard::close);
    }
    shard(0).startMorsel(Places.LAST_MORSEL);
    return shard(0);
  }

  /**
   * Ends the adding, and gives each group once: its states, and then its keys. A batch has its rows
   * from 0 on, and may have any number of bytes.
   *
   * @param ordered whether the order matters enough to sort groups that were spilled
   */
  BatchStream groups(boolean ordered) {
    BatchStream merged =
        hasSpilled() || shards.size() < 2
            ? null
            : hold(new ShardMerge(shards, keyTypes(), context)).tryRun();
    if (merged == null) {
      consolidate();
    }
    if (hasSpilled()) {
      shards.forEach(GroupShard::spill);
      BatchStream spilled = ordered ? sortedPartitions() : partitionsInTurn();
      return () -> dense(spilled.next());
    }
    shards.forEach(GroupShard::endAdding);
    stats.add(NodeStats.Counter.BUILD_BYTES, shards.stream().mapToLong(GroupShard::bytes).sum());
    return merged == null ? ShardMerge.inOrder(shards, context) : merged;
  }

  @Override
  public void close() {
    resources.close();
  }

  /** Whether it merges one partition of another table's groups, which come with their places. */
  boolean isPartition() {
    return partitionOfAnother;
  }

  long leastSpilledBytes() {
    long capacity = context.execution().memory().capacity();
    return level == 0
        ? Math.min(LEAST_SPILLED_BYTES, capacity / SpilledPartitions.FAN_OUT)
        : Longs.constrainToRange(capacity, LEAST_SPILLED_BYTES, LEAST_SPILLED_PARTITION_BYTES);
  }

  synchronized PartitionWriter newWriter() {
    SpilledPartitions own = partitions;
    if (own == null) {
      int first = aggregation().width();
      own =
          hold(
              partition(
                  columns(),
                  keyTypes(),
                  IntStream.range(first, first + keys.size()).toArray(),
                  level,
                  context,
                  stats));
      partitions = own;
    }
    return own.newWriter();
  }

  /** Starts the partitions of a grouping, whose rows have the keys in some columns. */
  static SpilledPartitions partition(
      SpilledColumns columns,
      List<KeyType> types,
      int[] keyColumns,
      int level,
      Context context,
      NodeStats stats) {
    int count = SpilledPartitions.FAN_OUT;
    stats.add(NodeStats.Counter.PARTITIONS, count);
    stats.record(NodeStats.Choice.LAYOUT, "spilled");
    return new SpilledPartitions(
        columns,
        count,
        SpilledPartitions.byHash(types, keyColumns, count, level),
        context.execution(),
        stats);
  }

  /** Those of a group on disk: its states, its keys and its place. */
  private SpilledColumns columns() {
    List<String> names =
        new ArrayList<>(Collections.nCopies(aggregation().width(), "of an aggregate function"));
    keys.forEach(key -> names.add(key.name()));
    return new SpilledColumns(IntStream.rangeClosed(0, names.size()).boxed().toList(), names);
  }

  private BatchStream sortedPartitions() {
    SortKey place = new SortKey(shard(0).width(), PLACE_ORDER, 0, false, false);
    Sorter sorter = hold(new Sorter(List.of(place), columns(), context.execution(), stats));
    List<SpillRun> runs = requireNonNull(partitions).runs();
    context
        .execution()
        .scheduler()
        .forEach(
            runs.size(),
            run -> {
              try (GroupTable partition = newPartition()) {
                BatchStream groups = partition.merged(runs.get(run)).bounded();
                for (Batch batch = groups.next(); batch != null; batch = groups.next()) {
                  synchronized (sorter) {
                    sorter.add(batch);
                  }
                }
              }
            });
    return sorter.finish();
  }

  private BatchStream partitionsInTurn() {
    Iterator<SpillRun> runs = requireNonNull(partitions).runs().iterator();
    return new BatchStream() {
      private @Nullable GroupTable partition;
      private BatchStream current = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && runs.hasNext()) {
          if (partition != null) {
            partition.close();
          }
          partition = hold(newPartition());
          current = partition.merged(runs.next());
          batch = current.next();
        }
        return batch;
      }
    };
  }

  private GroupTable newPartition() {
    GroupTable partition = new GroupTable(keys, functions, level + 1, context, stats);
    partition.partitionOfAnother = true;
    return partition;
  }

  /** The groups of another table's partition, each once and with its place. */
  private BatchStream merged(SpillRun run) {
    try (run) {
      if (run.rows() == 0) {
        return () -> null;
      }
      shard(0).merge(run.read());
    }
    if (!hasSpilled()) {
      return shard(0).placedGroups();
    }
    shard(0).spill();
    return partitionsInTurn();
  }

  private synchronized <R extends Resource> R hold(R resource) {
    resources.add(resource);
    return resource;
  }

  private static @Nullable Batch dense(@Nullable Batch batch) {
    if (batch == null || batch.rows() == Batch.ALL) {
      return batch;
    }
    Column[] columns = new Column[batch.columns().length];
    new Gather(batch.rows(), batch.size(), false)
        .apply(batch.columns(), columns.length, columns, 0);
    return new Batch(columns, batch.size());
  }
}
