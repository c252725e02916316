package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.function.Argument;
import dev.sieve.runtime.aggregate.function.Extreme;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.partition.PartitionWriter;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's groups in a {@link GroupTable}: their keys, and the states of their functions. When
 * memory is refused, all of them go to disk, and it starts again empty.
 */
final class GroupShard implements Resource {
  /** Consecutive groups whose first rows were in one morsel. */
  record Segment(GroupShard shard, long morsel, int from, int to) {
    /** The keys of at most {@code count} of its groups, from an id on. */
    Batch keys(int first, int count) {
      int[] ids = new int[Math.min(count, to - first)];
      for (int i = 0; i < ids.length; i++) {
        ids[i] = first + i;
      }
      return shard.keys(ids, ids.length);
    }
  }

  private final GroupTable table;
  private final Context context;
  private final Aggregation aggregation;
  private final MemoryBudget.Reservation memory;
  private final GroupIds keys;
  private final List<Segment> segments = new ArrayList<>();

  /** In the table of a spilled partition, the least place that each group has come with. */
  private final @Nullable Aggregation places;

  private @Nullable PartitionWriter writer;
  private long morsel;
  private long spilledGroups;
  private int[] ids = new int[0];

  /** Whether it holds memory that it was refused. */
  private boolean overdrawn;

  /** Creates a shard. One without keys has its one group from the start. */
  GroupShard(GroupTable table, Context context) {
    this.table = table;
    this.context = context;
    this.aggregation = new Aggregation(table.functions, table.keys.isEmpty());
    this.memory = context.execution().memory().reserve();
    this.keys = new GroupIds(table.keyTypes(), context, memory);
    this.places =
        table.isPartition()
            ? Aggregation.of(
                new Extreme(
                    new Argument(width(), ValueType.LONG, 0), GroupTable.PLACE_ORDER, false))
            : null;
    aggregation.states().grow(size());
    added(0);
  }

  Aggregation aggregation() {
    return aggregation;
  }

  /** The columns of a batch of groups: their states, and then their keys. */
  int width() {
    return aggregation.width() + table.keys.size();
  }

  int size() {
    return table.keys.isEmpty() ? 1 : keys.size();
  }

  long bytes() {
    return keys.bytes() + memory.bytes();
  }

  List<Segment> segments() {
    return segments;
  }

  /** Says which morsel the next rows are from. The numbers ascend. */
  void startMorsel(long number) {
    morsel = number;
  }

  /**
   * The group of each row, which is added if it is new. Other groups may go to disk for it. Call
   * {@link #settle} once the states are changed.
   *
   * @param columns those of the keys
   * @return an array that the next call reuses
   */
  int[] add(Batch batch, int[] columns) {
    if (!tryAdd(batch, columns)) {
      if (isWorthSpilling()) {
        spill();
        return add(batch, columns);
      }
      overdrawn = true;
      apply(GroupIds.Access.ADD, batch, columns);
    }
    return ids;
  }

  /** The same, but no group goes to disk. Returns null if the shard is full. */
  int @Nullable [] addIfRoom(Batch batch, int[] columns) {
    if (overdrawn && isWorthSpilling()) {
      return null;
    }
    return tryAdd(batch, columns) ? ids : isWorthSpilling() ? null : add(batch, columns);
  }

  /** The group of each row among those in memory, or {@link KeyTable#ABSENT}. */
  int[] find(Batch batch, int[] columns) {
    apply(GroupIds.Access.FIND, batch, columns);
    return ids;
  }

  /** Accounts for what the states have grown by, and spills if memory was refused. */
  void settle() {
    reserve();
    if (overdrawn && isWorthSpilling()) {
      spill();
    }
  }

  /** Accounts for the states, which may overdraw the budget. */
  void reserve() {
    GroupStates states = aggregation.states();
    long bytes = states.bytes(size()) + (places == null ? 0 : places.states().bytes(size()));
    if (bytes != memory.bytes()) {
      memory.setBoxed(states.boxedBytes());
      if (!memory.tryResize(bytes)) {
        overdrawn = true;
        memory.overdraw(bytes);
      }
    }
  }

  /** Merges groups that have this layout. */
  void merge(BatchStream others) {
    int[] columns = IntStream.range(aggregation.width(), width()).toArray();
    BatchStream bounded = others.bounded();
    for (Batch batch = bounded.next(); batch != null; batch = bounded.next()) {
      merge(batch, columns, feed -> true);
    }
  }

  /** Merges some feeds' states from a bounded batch of groups, into the groups of some columns. */
  void merge(Batch others, int[] columns, IntPredicate feeds) {
    context.execution().checkStop();
    int[] groups = add(others, columns);
    GroupStates source = aggregation.states().load(others);
    for (int feed = 0; feed < table.functions.size(); feed++) {
      if (feeds.test(feed)) {
        aggregation.merge(feed, source, Batch.ALL, groups, others.size());
      }
    }
    if (places != null) {
      places.add(0, others, groups, 0);
    }
    settle();
  }

  /** Some groups, as the rows from 0 of a batch that may have any number of bytes. */
  Batch groups(int[] chosen, int count) {
    Column[] columns = new Column[width()];
    aggregation.states().copy(chosen, count, columns);
    if (!table.keys.isEmpty()) {
      keys.copy(chosen, count, columns, aggregation.width());
    }
    return new Batch(columns, count);
  }

  /** Only the keys of some groups. Once the adding has ended, threads may ask at the same time. */
  Batch keys(int[] chosen, int count) {
    Column[] columns = new Column[table.keys.size()];
    keys.copy(chosen, count, columns, 0);
    return new Batch(columns, count);
  }

  /** Starts one thread's lookups, once the adding has ended. */
  GroupIds.Finder newFinder() {
    return keys.newFinder();
  }

  /** Frees what only makes adding faster. */
  void endAdding() {
    keys.forgetRows();
  }

  /** All groups, each with its place in a further column. */
  BatchStream placedGroups() {
    return new BatchStream() {
      private int from;
      private int segment;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(size() - from, context.settings().batchSize());
        if (count == 0) {
          return null;
        }
        int[] chosen = IntStream.range(from, from + count).toArray();
        Column[] columns = Arrays.copyOf(groups(chosen, count).columns(), width() + 1);
        columns[width()] = places == null ? placesOf(count) : places.results(chosen, count);
        from += count;
        return new Batch(columns, count);
      }

      private Column placesOf(int count) {
        long[] own = new long[count];
        for (int i = 0; i < count; i++) {
          segment += from + i == segments.get(segment).to() ? 1 : 0;
          own[i] = Places.of(segments.get(segment).morsel(), spilledGroups + from + i);
        }
        return new LongColumn(ValueType.LONG, own, null);
      }
    };
  }

  void spill() {
    if (size() > 0) {
      writer = writer == null ? table.newWriter() : writer;
      endAdding();
      writer.addAll(placedGroups());
      writer.flush();
      spilledGroups += size();
    }
    close();
  }

  /** Lets go of the groups. More may be added afterwards. */
  @Override
  public void close() {
    keys.close();
    aggregation.states().clear();
    if (places != null) {
      places.states().clear();
    }
    segments.clear();
    memory.close();
    overdrawn = false;
  }

  /** To spill one group, or next to nothing, would free no memory and might never end. */
  private boolean isWorthSpilling() {
    return size() > 1 && bytes() > table.leastSpilledBytes();
  }

  private boolean tryAdd(Batch batch, int[] columns) {
    return apply(GroupIds.Access.TRY_ADD, batch, columns);
  }

  private boolean apply(GroupIds.Access access, Batch batch, int[] columns) {
    if (ids.length < batch.size()) {
      ids = new int[batch.size()];
    }
    if (columns.length == 0) {
      return true;
    }
    Column[] values = new Column[columns.length];
    for (int key = 0; key < values.length; key++) {
      values[key] = batch.column(columns[key]);
    }
    int before = size();
    boolean granted = keys.apply(access, values, batch.rows(), batch.size(), ids);
    if (size() > before) {
      reserve();
      aggregation.states().grow(size());
      if (places != null) {
        places.states().grow(size());
      }
      added(before);
    }
    return granted;
  }

  private void added(int from) {
    int last = segments.size() - 1;
    if (last >= 0 && segments.get(last).morsel() == morsel) {
      segments.set(last, new Segment(this, morsel, segments.get(last).from(), size()));
    } else if (size() > from) {
      segments.add(new Segment(this, morsel, from, size()));
    }
  }
}
