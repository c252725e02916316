package dev.sieve.runtime.aggregate;

import com.google.common.primitives.Longs;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.hash.Partitioner;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Scheduler;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.KeyType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges the groups of several threads' shards, on several threads, without moving a key.
 *
 * <p>Groups are split by hash. For each partition, a table of its keys tells which groups repeat
 * one that came earlier in the input. Each shard then takes in the states that repeat its own
 * groups, and the others are read where they are.
 *
 * <p>In an input that is clustered by an integer key, few groups can have that key in common with
 * another morsel. Only those are hashed.
 */
final class ShardMerge implements Resource {
  /** Fewer groups are merged by one thread before another has woken. */
  private static final int LEAST_GROUPS = 1 << 14;

  /** The table of a partition with this many groups stays in the second-level cache. */
  private static final int GROUPS_PER_PARTITION = 1 << 15;

  private static final int MAX_PARTITIONS = 64;

  /** That of a group that no other shard can have. */
  private static final byte NO_PARTITION = MAX_PARTITIONS;

  /** A group's partition and original, and its entry among the originals of its partition. */
  private static final int BYTES_PER_GROUP = 1 + 2 * Long.BYTES;

  private final List<GroupShard> shards;
  private final List<KeyType> types;
  private final Context context;
  private final MemoryBudget.Reservation memory;

  /** By shard and id. */
  private byte[][] partitions = new byte[0][];

  /** For a group that repeats another, one more than that one's shard, and below it its id. */
  private long[][] originals = new long[0][];

  private volatile boolean refused;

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
        || !context.execution().memory().fits(2 * groups * BYTES_PER_GROUP)
        || !memory.tryResize(groups * BYTES_PER_GROUP)) {
      return null;
    }
    shards.forEach(GroupShard::endAdding);
    Scheduler scheduler = context.execution().scheduler();

    partitions = new byte[shards.size()][];
    originals = new long[shards.size()][];
    List<GroupShard.Segment> segments = segmentsOf(shards);
    for (int shard = 0; shard < shards.size(); shard++) {
      partitions[shard] = new byte[shards.get(shard).size()];
      originals[shard] = new long[shards.get(shard).size()];
    }
    ExclusiveRanges ranges =
        new ExclusiveRanges(segments, types.indexOf(KeyType.Basic.INTEGER), context);
    int count =
        (int)
            Longs.constrainToRange(
                Math.max(ranges.mayRepeat() / GROUPS_PER_PARTITION, shards.size()),
                1,
                MAX_PARTITIONS);
    scheduler.forEach(
        segments.size(), segment -> assign(segments.get(segment), ranges.screen(segment), count));
    scheduler.forEach(count, partition -> findRepeats(partition, segments));
    if (refused) {
      close();
      return null;
    }
    scheduler.forEach(shards.size(), this::mergeRepeats);
    return inOrder(shards, originals, context);
  }

  @Override
  public void close() {
    Arrays.fill(partitions, null);
    Arrays.fill(originals, null);
    memory.close();
  }

  private void assign(GroupShard.Segment segment, Stage.Step mayRepeat, int count) {
    byte[] own = partitions[shards.indexOf(segment.shard())];
    Arrays.fill(own, segment.from(), segment.to(), NO_PARTITION);
    Partitioner partitioner =
        new Partitioner(types, Arrays.copyOf(Batch.ALL, types.size()), count, 0);
    int[] assigned =
        new int[Math.min(segment.to() - segment.from(), context.settings().batchSize())];
    for (int from = segment.from(); from < segment.to(); from += assigned.length) {
      context.execution().checkStop();
      Batch some = mayRepeat.apply(segment.keys(from, assigned.length));
      BatchStream keys = some == null ? () -> null : BatchStream.of(some).bounded();
      for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
        partitioner.assign(batch, assigned);
        for (int i = 0; i < batch.size(); i++) {
          own[from + batch.rows()[i]] = (byte) assigned[i];
        }
      }
    }
  }

  private void findRepeats(int partition, List<GroupShard.Segment> segments) {
    int[] ids = new int[context.settings().batchSize()];
    int[] numbers = new int[ids.length];
    long[] firsts = new long[ids.length];
    int known = 0;
    try (KeyTable table = KeyTable.forGroups(types, context)) {
      for (GroupShard.Segment segment : segments) {
        int index = shards.indexOf(segment.shard());
        byte[] assigned = partitions[index];
        for (int id = segment.from(); id < segment.to() && !refused; ) {
          context.execution().checkStop();
          int count = 0;
          for (; id < segment.to() && count < ids.length; id++) {
            ids[count] = id;
            count += ((assigned[id] ^ partition) - 1) >>> 31;
          }
          BatchStream keys =
              count == 0 ? () -> null : BatchStream.of(segment.shard().keys(ids, count)).bounded();
          for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
            if (!table.tryAdd(batch.columns(), batch.rows(), batch.size(), numbers)) {
              refused = true;
              return;
            }
            firsts =
                firsts.length < table.size() ? Arrays.copyOf(firsts, 2 * firsts.length) : firsts;
            for (int i = 0; i < batch.size(); i++) {
              int own = ids[batch.rows()[i]];
              if (numbers[i] == known) {
                firsts[known++] = (index + 1L) << Integer.SIZE | own;
              } else {
                originals[index][own] = firsts[numbers[i]];
              }
            }
          }
        }
      }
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
          count += (((int) (repeated[id] >>> Integer.SIZE) ^ (target + 1)) - 1) >>> 31;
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
