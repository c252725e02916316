package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Scheduler;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.KeyType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges the groups of several threads' shards, on several threads, without moving a key.
 *
 * <p>Each shard's keys are looked up in the tables of the shards before it, so no table is built.
 * Of the groups with one key, that which came first in the input takes in the states of the others,
 * and is read where it is.
 *
 * <p>In an input that is clustered by an integer key, few groups can have that key in common with
 * another morsel. Only those are looked up.
 */
final class ShardMerge implements Resource {
  /** Fewer groups are merged by one thread before another has woken. */
  private static final int LEAST_GROUPS = 1 << 12;

  private final List<GroupShard> shards;
  private final List<KeyType> types;
  private final Context context;
  private final MemoryBudget.Reservation memory;

  /** By shard and id: the {@link #address} of the group that it repeats, or zero. */
  private long[][] originals = new long[0][];

  ShardMerge(List<GroupShard> shards, List<KeyType> types, Context context) {
    this.shards = List.copyOf(shards);
    this.types = types;
    this.context = context;
    this.memory = context.execution().memory().reserve();
  }

  /** The groups of some shards by their places. A key comes once for each shard that has it. */
  static BatchStream inOrder(List<GroupShard> shards, Context context) {
    return inOrder(shards, null, context);
  }

  /**
   * Returns the groups. If there are too few, or memory is short, it changes nothing and gives
   * null.
   */
  @Nullable BatchStream tryRun() {
    long groups = shards.stream().mapToLong(GroupShard::size).sum();
    if (groups < LEAST_GROUPS
        || !context.execution().memory().fits(groups * Long.BYTES)
        || !memory.tryResize(groups * Long.BYTES)) {
      return null;
    }
    shards.forEach(GroupShard::endAdding);
    originals = shards.stream().map(shard -> new long[shard.size()]).toArray(long[][]::new);
    List<GroupShard.Segment> segments = segmentsOf(shards);
    ExclusiveRanges ranges =
        new ExclusiveRanges(segments, types.indexOf(KeyType.Basic.INTEGER), context);
    Scheduler scheduler = context.execution().scheduler();
    scheduler.forEach(
        segments.size(), segment -> findRepeats(segments.get(segment), ranges.screen(segment)));
    preferEarliest(segments);
    scheduler.forEach(shards.size(), this::mergeRepeats);
    return inOrder(shards, originals, context);
  }

  @Override
  public void close() {
    Arrays.fill(originals, null);
    memory.close();
  }

  private static long address(int shard, int id) {
    return (shard + 1L) << Integer.SIZE | id;
  }

  /** Gives -1 for no address. */
  private static int shardOf(long address) {
    return (int) (address >>> Integer.SIZE) - 1;
  }

  /** Points each group of a segment at its key's group in the first shard that has one. */
  private void findRepeats(GroupShard.Segment segment, Stage.Step mayRepeat) {
    int index = shards.indexOf(segment.shard());
    List<GroupIds.Finder> finders = new ArrayList<>();
    shards.subList(0, index).forEach(shard -> finders.add(shard.newFinder()));
    long[] own = originals[index];
    int[] ids = new int[Math.min(segment.to() - segment.from(), context.settings().batchSize())];
    int[] absent = new int[ids.length];
    for (int from = segment.from(); index > 0 && from < segment.to(); from += ids.length) {
      context.execution().checkStop();
      Batch some = mayRepeat.apply(segment.keys(from, ids.length));
      BatchStream keys = some == null ? BatchStream.EMPTY : BatchStream.of(some).bounded();
      for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
        Batch rest = batch;
        for (int other = 0; other < index && rest != null; other++) {
          finders.get(other).find(rest.columns(), rest.rows(), rest.size(), ids);
          int[] rows = rest.rows();
          int count = 0;
          for (int i = 0; i < rest.size(); i++) {
            own[from + rows[i]] = address(other, ids[i]) & ~(ids[i] >> 31);
            absent[count] = i;
            count += ids[i] >>> 31;
          }
          rest = rest.keep(absent, count);
        }
      }
    }
  }

  /**
   * Makes the original of each key the group that came first in the input. If that is in a later
   * shard, the first shard's group points to it, and so tells the others.
   */
  private void preferEarliest(List<GroupShard.Segment> segments) {
    int[] passed = new int[shards.size()];
    for (GroupShard.Segment segment : segments) {
      context.execution().checkStop();
      int index = shards.indexOf(segment.shard());
      long[] own = originals[index];
      for (int id = segment.from(); index > 0 && id < segment.to(); id++) {
        int first = shardOf(own[id]);
        if (first >= 0 && first < index) {
          int twin = (int) own[id];
          if (originals[first][twin] != 0) {
            own[id] = originals[first][twin];
          } else if (twin >= passed[first]) {
            originals[first][twin] = address(index, id);
            own[id] = 0;
          }
        }
      }
      passed[index] = segment.to();
    }
  }

  private void mergeRepeats(int target) {
    Aggregation aggregation = shards.get(target).aggregation();
    int[] from = new int[context.settings().batchSize()];
    int[] into = new int[from.length];
    for (int source = 0; source < shards.size() && aggregation.width() > 0; source++) {
      long[] repeated = originals[source];
      for (int id = 0; id < repeated.length && source != target; ) {
        context.execution().checkStop();
        int count = 0;
        for (; id < repeated.length && count < from.length; id++) {
          from[count] = id;
          into[count] = (int) repeated[id];
          count += (((shardOf(repeated[id]) + 1) ^ (target + 1)) - 1) >>> 31;
        }
        aggregation.merge(shards.get(source).aggregation().states(), from, into, count);
      }
    }
    shards.get(target).reserve();
  }

  private static List<GroupShard.Segment> segmentsOf(List<GroupShard> shards) {
    if (shards.size() == 1) {
      return shards.get(0).segments();
    }
    return shards.stream()
        .flatMap(shard -> shard.segments().stream())
        .sorted(Comparator.comparingLong(GroupShard.Segment::morsel))
        .toList();
  }

  /** Leaves out the groups that have an original. */
  private static BatchStream inOrder(
      List<GroupShard> shards, long @Nullable [][] originals, Context context) {
    List<GroupShard.Segment> segments = segmentsOf(shards);
    return new BatchStream() {
      private int at;
      private int done;

      @Override
      public @Nullable Batch next() {
        while (at < segments.size()) {
          GroupShard.Segment segment = segments.get(at);
          long[] repeated = originals == null ? null : originals[shards.indexOf(segment.shard())];
          int id = segment.from() + done;
          int[] ids = new int[Math.min(segment.to() - id, context.settings().batchSize())];
          int count = 0;
          for (; id < segment.to() && count < ids.length; id++) {
            ids[count] = id;
            count += repeated == null || repeated[id] == 0 ? 1 : 0;
          }
          done = id == segment.to() ? 0 : id - segment.from();
          at += done == 0 ? 1 : 0;
          if (count > 0) {
            return segment.shard().groups(ids, count);
          }
        }
        return null;
      }
    };
  }
}
