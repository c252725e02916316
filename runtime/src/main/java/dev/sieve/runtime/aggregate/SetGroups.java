package dev.sieve.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.partition.PartitionWriter;
import dev.sieve.runtime.partition.SpilledPartitions;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one grouping set: that of its groups, and one for each DISTINCT feed, whose keys
 * are the arguments and then the set's own. It takes the input's rows, or the finished groups of a
 * set with more keys.
 *
 * <p>If a function is sequential, its states can neither merge nor go to disk. One thread then adds
 * the rows, and a group stays in memory once it is there. When the table is full, the rows of other
 * groups go to partitions on disk, each of which is later grouped in the same way.
 */
final class SetGroups implements Resource {
  private final List<GroupKey> keys;
  private final int[] keyColumns;
  private final List<Feed> feeds;
  private final Context context;
  private final NodeStats stats;
  private final int level;
  private final Resources resources = new Resources();
  private final GroupTable groups;

  /** By feed. */
  private final Map<Integer, GroupTable> distinct = new TreeMap<>();

  private final List<List<Reduction>> reductions = new ArrayList<>();
  private final boolean sequential;

  /** Whether rows go to {@link #groups}, and not all by way of the distinct values. */
  private final boolean direct;

  private @Nullable SpilledPartitions overflow;
  private @Nullable PartitionWriter overflowWriter;

  /** {@code level} tells how often the rows have been split by their keys. */
  SetGroups(List<GroupKey> keys, List<Feed> feeds, int level, Context context, NodeStats stats) {
    this.keys = keys;
    this.keyColumns = keys.stream().mapToInt(GroupKey::column).toArray();
    this.feeds = feeds;
    this.context = context;
    this.stats = stats;
    this.level = level;
    this.sequential = feeds.stream().anyMatch(Feed::isSequential);
    this.direct =
        sequential
            || !feeds.stream().allMatch(Feed::isDistinct)
            || feeds.stream().allMatch(feed -> feed.filter() >= 0);
    this.groups =
        hold(
            new GroupTable(
                keys, feeds.stream().map(Feed::mergeable).toList(), level, context, stats));
    for (Feed feed : feeds) {
      if (feed.isDistinct()) {
        List<GroupKey> both = ImmutableList.copyOf(Iterables.concat(feed.distinct(), keys));
        distinct.put(
            reductions.size(),
            hold(new GroupTable(both, List.of(feed.perValue()), level, context, stats)));
      }
      List<Reduction> own = new ArrayList<>();
      for (Measure measure : feed.measures()) {
        if (measure.isSequential()) {
          own.add(
              hold(
                  new Reduction(
                      measure,
                      !feed.isDistinct() && !measure.distinct().isEmpty(),
                      context,
                      stats)));
        }
      }
      reductions.add(own);
    }
  }

  /** What the first thread, the second and so on adds the input's rows through. */
  Input input(int thread) {
    return new Input(thread);
  }

  /**
   * Ends the adding, and gives the groups: their keys, and then the results of each feed. The sets
   * that roll up from this one have all that they need once the stream has ended.
   */
  BatchStream finish(List<SetGroups> coarser) {
    if (overflowWriter != null) {
      overflowWriter.flush();
    }
    distinct.forEach((feed, table) -> addDistinct(feed, table, coarser));
    BatchStream finished = groups.groups(true);
    BatchStream rows =
        () -> {
          Batch batch = finished.next();
          if (batch == null) {
            return null;
          }
          coarser.forEach(
              set -> set.rollUp(batch, set.placesIn(keys, groups.aggregation().width())));
          return results(batch);
        };
    return sequential ? new Reducing(rows).andThen(new Overflow()) : rows;
  }

  @Override
  public void close() {
    resources.close();
  }

  /** One thread's way in. */
  final class Input {
    private final GroupShard shard;
    private final @Nullable GroupShard[] values = new GroupShard[feeds.size()];
    private final int[][] valueColumns = new int[feeds.size()][];
    private final LongVector flags = new LongVector();
    private int[] positions = new int[0];
    private int[] keptIds = new int[0];
    private long place;
    private boolean full;

    private Input(int thread) {
      shard = groups.shard(thread);
      distinct.forEach(
          (feed, table) -> {
            values[feed] = table.shard(thread);
            valueColumns[feed] = table.keys.stream().mapToInt(GroupKey::column).toArray();
          });
    }

    void startMorsel(long number) {
      place = Places.of(number, 0);
      shard.startMorsel(number);
      for (GroupShard each : values) {
        if (each != null) {
          each.startMorsel(number);
        }
      }
    }

    void add(Batch batch) {
      if (!sequential) {
        feed(batch, direct ? shard.add(batch, keyColumns) : Batch.ALL);
        shard.settle();
      } else {
        int[] ids = full ? null : shard.addIfRoom(batch, keyColumns);
        full = ids == null;
        if (ids == null) {
          addToFullTable(batch);
        } else {
          feed(batch, ids);
        }
        shard.reserve();
      }
      place += batch.extent();
    }

    private void feed(Batch batch, int[] ids) {
      for (int f = 0; f < feeds.size(); f++) {
        int filter = feeds.get(f).filter();
        Batch rows = filter < 0 ? batch : filter(batch, filter);
        GroupShard own = values[f];
        if (rows != null && own != null) {
          own.aggregation().add(0, rows, own.add(rows, valueColumns[f]), place);
          own.settle();
        } else if (rows != null) {
          update(shard, f, rows, rows == batch ? ids : kept(ids, rows.size()), place);
        }
      }
    }

    private void addToFullTable(Batch batch) {
      int[] ids = shard.find(batch, keyColumns);
      int[] known =
          IntStream.range(0, batch.size()).filter(i -> ids[i] != KeyTable.ABSENT).toArray();
      int[] unknown =
          IntStream.range(0, batch.size()).filter(i -> ids[i] == KeyTable.ABSENT).toArray();
      Batch others = batch.keep(unknown, unknown.length);
      if (others != null) {
        overflowWriter().add(others);
      }
      Batch rows = batch.keep(known, known.length);
      if (rows != null) {
        feed(rows, Arrays.stream(known).map(i -> ids[i]).toArray());
      }
    }

    private @Nullable Batch filter(Batch batch, int column) {
      int size = batch.size();
      if (positions.length < size) {
        positions = new int[size];
        keptIds = new int[size];
      }
      flags.read(batch, column);
      long[] truth = flags.values();
      byte[] nulls = flags.nulls();
      int count = 0;
      for (int i = 0; i < size; i++) {
        positions[count] = i;
        count += (int) (truth[i] & ~nulls[i] & 1);
      }
      return batch.keep(positions, count);
    }

    /** The ids of the rows that passed the last filter. */
    private int[] kept(int[] ids, int count) {
      for (int i = 0; i < count; i++) {
        keptIds[i] = ids[positions[i]];
      }
      return keptIds;
    }
  }

  private void update(GroupShard shard, int feed, Batch rows, int[] ids, long place) {
    shard.aggregation().add(feed, rows, ids, place);
    for (Reduction reduction : reductions.get(feed)) {
      reduction.add(rows, ids);
    }
  }

  private void addDistinct(int feed, GroupTable table, List<SetGroups> coarser) {
    int first = table.aggregation().width();
    int arguments = feeds.get(feed).distinct().size();
    int[] own = placesIn(keys, first + arguments);
    GroupShard shard = groups.shard(0);
    shard.startMorsel(Places.LAST_MORSEL);
    try (table) {
      BatchStream values =
          table.groups(feeds.get(feed).isSequential() || (!direct && !keys.isEmpty()));
      for (Batch whole = values.next(); whole != null; whole = values.next()) {
        Column[] asInput = asInput(feed, table, whole);
        BatchStream pieces = BatchStream.of(whole).bounded();
        for (Batch batch = pieces.next(); batch != null; batch = pieces.next()) {
          context.execution().checkStop();
          update(
              shard,
              feed,
              batch.withColumns(asInput),
              sequential ? shard.find(batch, own) : shard.add(batch, own),
              0);
          if (!sequential) {
            shard.settle();
          }
          for (SetGroups set : coarser) {
            int[] columns =
                Ints.concat(
                    IntStream.range(first, first + arguments).toArray(),
                    set.placesIn(keys, first + arguments));
            requireNonNull(set.distinct.get(feed))
                .shard(0)
                .merge(batch, columns, feedIndex -> true);
          }
        }
      }
    }
  }

  /** Some distinct values in the columns that the input has them in, and then their figures. */
  private Column[] asInput(int feed, GroupTable table, Batch values) {
    List<GroupKey> arguments = feeds.get(feed).distinct();
    Aggregation perValue = table.aggregation();
    int width = arguments.stream().mapToInt(GroupKey::column).max().orElseThrow() + 1;
    Column[] columns = Column.nulls(width + table.functions.get(0).size());
    for (int i = 0; i < arguments.size(); i++) {
      columns[arguments.get(i).column()] = values.column(perValue.width() + i);
    }
    for (int i = width; i < columns.length; i++) {
      columns[i] = perValue.result(0, i - width, values);
    }
    return columns;
  }

  /** A distinct value may be in many finer groups, so only the other feeds' states add up. */
  private void rollUp(Batch finer, int[] columns) {
    BatchStream pieces = BatchStream.of(finer).bounded();
    for (Batch batch = pieces.next(); batch != null; batch = pieces.next()) {
      groups.shard(0).merge(batch, columns, feed -> !feeds.get(feed).isDistinct());
    }
  }

  /** Where this set's keys are in a batch that has some others from an offset on. */
  private int[] placesIn(List<GroupKey> others, int offset) {
    return keys.stream().mapToInt(key -> offset + others.indexOf(key)).toArray();
  }

  /** The keys and the results of some groups. Those of sequential functions are left NULL. */
  private Batch results(Batch finished) {
    Aggregation aggregation = groups.aggregation();
    List<Column> columns = new ArrayList<>();
    for (int key = 0; key < keys.size(); key++) {
      columns.add(finished.column(aggregation.width() + key));
    }
    for (int f = 0; f < feeds.size(); f++) {
      int function = 0;
      for (Measure measure : feeds.get(f).measures()) {
        columns.add(
            measure.isSequential() ? Column.NULL : aggregation.result(f, function++, finished));
      }
    }
    return finished.withColumns(columns.toArray(Column[]::new));
  }

  private PartitionWriter overflowWriter() {
    if (overflowWriter == null) {
      List<Integer> used =
          IntStream.concat(Arrays.stream(keyColumns), feeds.stream().flatMapToInt(Feed::columns))
              .distinct()
              .sorted()
              .boxed()
              .toList();
      List<String> names =
          new ArrayList<>(
              Collections.nCopies(Iterables.getLast(used) + 1, "of an aggregate function"));
      keys.forEach(key -> names.set(key.column(), key.name()));
      overflow =
          hold(
              GroupTable.partition(
                  new SpilledColumns(used, names),
                  groups.keyTypes(),
                  keyColumns,
                  level,
                  context,
                  stats));
      overflowWriter = overflow.newWriter();
    }
    return overflowWriter;
  }

  private <R extends Resource> R hold(R resource) {
    resources.add(resource);
    return resource;
  }

  /** Fills in the results of the sequential functions, for as many groups as a batch can hold. */
  private final class Reducing implements BatchStream {
    private final BatchStream input;
    private final List<Reduction> calls = ImmutableList.copyOf(Iterables.concat(reductions));
    private final int[] columns;
    private @Nullable Batch whole;
    private int row;
    private int id;

    Reducing(BatchStream input) {
      List<Measure> all = feeds.stream().flatMap(feed -> feed.measures().stream()).toList();
      this.input = input;
      this.columns =
          IntStream.range(0, all.size())
              .filter(m -> all.get(m).isSequential())
              .map(m -> keys.size() + m)
              .toArray();
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = whole == null ? input.next() : whole;
      if (batch == null) {
        calls.forEach(Reduction::close);
        return null;
      }
      context.execution().checkStop();
      int from = row;
      Column[] all = batch.columns().clone();
      List<@Nullable Object[]> results = new ArrayList<>();
      for (int column : columns) {
        @Nullable Object[] values = new Object[batch.size()];
        results.add(values);
        all[column] = new ValueColumn(values);
      }
      for (long bytes = 0; row < batch.size() && bytes < Batch.MAX_BYTES / 2; row++, id++) {
        for (int call = 0; call < columns.length; call++) {
          @Nullable Object[] values = results.get(call);
          values[row] = calls.get(call).result(id);
          bytes += ObjectSizes.of(values[row]);
        }
      }
      Batch piece = batch.slice(from, row - from).withColumns(all);
      row %= batch.size();
      whole = row == 0 ? null : batch;
      return piece;
    }
  }

  /** The groups that found the table full, a partition at a time. */
  private final class Overflow implements BatchStream {
    private final Iterator<SpillRun> runs =
        overflow == null ? Collections.emptyIterator() : overflow.runs().iterator();
    private Resource last = groups;
    private BatchStream current = () -> null;

    @Override
    public @Nullable Batch next() {
      Batch batch = current.next();
      while (batch == null && runs.hasNext()) {
        last.close();
        SetGroups partition = hold(new SetGroups(keys, feeds, level + 1, context, stats));
        last = partition;
        Input input = partition.input(0);
        try (SpillRun run = runs.next()) {
          BatchStream rows = run.read();
          for (Batch each = rows.next(); each != null; each = rows.next()) {
            context.execution().checkStop();
            input.add(each);
          }
        }
        current = partition.finish(List.of());
        batch = current.next();
      }
      return batch;
    }
  }
}
