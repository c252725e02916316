package dev.sieve.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One thread's tables for one grouping set: that of its groups, and one for each DISTINCT feed,
 * whose keys are the arguments and then the set's own. It takes the input's rows, or the finished
 * groups of a set with more keys.
 */
final class SetGroups implements Resource {
  private final List<GroupKey> keys;
  private final List<Feed> feeds;
  private final GroupTable groups;

  /** By feed. */
  private final Map<Integer, GroupTable> distinct = new TreeMap<>();

  /** Whether rows go to {@link #groups}, and not all by way of the distinct values. */
  private final boolean direct;

  private final LongVector flags = new LongVector();
  private int[] positions = new int[0];
  private int[] filteredIds = new int[0];

  SetGroups(List<GroupKey> keys, List<Feed> feeds, Context context, NodeStats stats) {
    this(
        keys,
        feeds,
        new GroupTable(keys, feeds.stream().map(Feed::measures).toList(), context, stats));
    for (int f = 0; f < feeds.size(); f++) {
      if (feeds.get(f).isDistinct()) {
        distinct.put(f, new GroupTable(distinctKeys(f), List.of(), context, stats));
      }
    }
  }

  private SetGroups(List<GroupKey> keys, List<Feed> feeds, GroupTable groups) {
    this.keys = keys;
    this.feeds = feeds;
    this.groups = groups;
    this.direct =
        !feeds.stream().allMatch(Feed::isDistinct)
            || feeds.stream().allMatch(feed -> feed.filter() >= 0);
  }

  SetGroups sibling() {
    SetGroups sibling = new SetGroups(keys, feeds, groups.sibling());
    distinct.forEach((feed, table) -> sibling.distinct.put(feed, table.sibling()));
    return sibling;
  }

  void absorb(SetGroups sibling) {
    groups.absorb(sibling.groups);
    distinct.forEach((feed, table) -> table.absorb(requireNonNull(sibling.distinct.get(feed))));
  }

  /** Takes rows of the input. */
  void add(Batch batch) {
    int[] ids = direct ? groups.add(batch) : Batch.ALL;
    for (int f = 0; f < feeds.size(); f++) {
      Feed feed = feeds.get(f);
      Batch rows = feed.filter() < 0 ? batch : filter(batch, feed.filter());
      if (rows == null) {
        continue;
      }
      if (feed.isDistinct()) {
        requireNonNull(distinct.get(f)).add(rows);
      } else {
        groups.aggregation().add(f, rows, rows == batch ? ids : filtered(ids, rows.size()));
      }
    }
  }

  /**
   * Ends the adding, and gives the groups. The sets that roll up from this one have all that they
   * need once the stream has ended.
   */
  BatchStream finish(List<SetGroups> coarser, Execution execution) {
    distinct.forEach((feed, table) -> addDistinct(feed, table, coarser, execution));
    BatchStream finished = groups.groups();
    return () -> {
      Batch batch = finished.next();
      if (batch != null) {
        for (SetGroups set : coarser) {
          set.rollUp(batch, set.placesIn(keys, groups.aggregation().width()));
        }
      }
      return batch;
    };
  }

  /** A key's values in a batch of {@link #finish}, which are NULL if this set lacks the key. */
  Column key(GroupKey key, Batch finished) {
    int index = keys.indexOf(key);
    return index < 0 ? Column.NULL : finished.column(groups.keyColumn(index));
  }

  Column result(int feed, int measure, Batch finished) {
    return groups.aggregation().result(feed, measure, finished);
  }

  @Override
  public void close() {
    Resources all = new Resources();
    all.add(groups);
    distinct.values().forEach(all::add);
    all.close();
  }

  private void addDistinct(
      int feed, GroupTable table, List<SetGroups> coarser, Execution execution) {
    int arguments = feeds.get(feed).distinct().size();
    int[] own = placesIn(keys, arguments);
    try (table) {
      BatchStream values = table.groups();
      for (Batch batch = values.next(); batch != null; batch = values.next()) {
        execution.checkStop();
        groups.aggregation().add(feed, batch, groups.add(batch, own));
        for (SetGroups set : coarser) {
          int[] columns =
              Ints.concat(Arrays.copyOf(Batch.ALL, arguments), set.placesIn(keys, arguments));
          requireNonNull(set.distinct.get(feed)).add(batch, columns);
        }
      }
    }
  }

  /** A distinct value may be in many finer groups, so only the other feeds' states add up. */
  private void rollUp(Batch finer, int[] columns) {
    int[] ids = groups.add(finer, columns);
    for (int f = 0; f < feeds.size(); f++) {
      if (!feeds.get(f).isDistinct()) {
        groups.aggregation().merge(f, finer, ids);
      }
    }
  }

  /** Where this set's keys are in a batch that has some others from an offset on. */
  private int[] placesIn(List<GroupKey> others, int offset) {
    return keys.stream().mapToInt(key -> offset + others.indexOf(key)).toArray();
  }

  private List<GroupKey> distinctKeys(int feed) {
    return ImmutableList.<GroupKey>builder()
        .addAll(feeds.get(feed).distinct())
        .addAll(keys)
        .build();
  }

  private @Nullable Batch filter(Batch batch, int column) {
    int size = batch.size();
    if (positions.length < size) {
      positions = new int[size];
      filteredIds = new int[size];
    }
    flags.read(batch, column);
    long[] values = flags.values();
    byte[] nulls = flags.nulls();
    int count = 0;
    for (int i = 0; i < size; i++) {
      positions[count] = i;
      count += (int) (values[i] & ~nulls[i] & 1);
    }
    return batch.keep(positions, count);
  }

  /** The ids of the rows that passed the last filter. */
  private int[] filtered(int[] ids, int count) {
    for (int i = 0; i < count; i++) {
      filteredIds[i] = ids[positions[i]];
    }
    return filteredIds;
  }
}
