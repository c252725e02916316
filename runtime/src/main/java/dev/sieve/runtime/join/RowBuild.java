package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The build of a join that needs the rows.
 *
 * <p>A NULL in a null-aware key matches anything, so it cannot be hashed. The rows are therefore
 * grouped by which of those keys are NULL, and a probe row looks in each group by the keys that
 * both it and the group have. Without null-aware keys there is one group and one index.
 */
final class RowBuild implements Resource {
  private final RowStore rows;
  private final List<JoinKey> keys;
  private final boolean left;
  private final Context context;
  private final NodeStats stats;
  private final MemoryBudget.Reservation memory;
  private final List<Group> groups = new ArrayList<>();

  /** The rows that have one pattern of NULLs, and their indexes by the keys that each ignores. */
  private static final class Group {
    final int pattern;
    final int @Nullable [] members;
    final Map<Integer, RowIndex> indexes = new HashMap<>();

    Group(int pattern, int @Nullable [] members) {
      this.pattern = pattern;
      this.members = members;
    }
  }

  RowBuild(RowStore rows, List<JoinKey> keys, boolean left, Context context, NodeStats stats) {
    this.rows = rows;
    this.keys = keys;
    this.left = left;
    this.context = context;
    this.stats = stats;
    this.memory = context.execution().memory().reserve();
  }

  /** Groups the rows, and indexes the group in which exact matches are. */
  void fill() {
    NullPatterns patterns = new NullPatterns(keys, left);
    if (patterns.count() == 1) {
      groups.add(new Group(0, null));
    } else {
      group(patterns);
    }
    stats.add(NodeStats.Counter.BUILD_ROWS, rows.size());
    stats.add(NodeStats.Counter.BUILD_BYTES, rows.bytes() + memory.bytes());
    stats.record(NodeStats.Choice.STRATEGY, index(0, 0).keys().table().strategy());
  }

  RowStore rows() {
    return rows;
  }

  NodeStats stats() {
    return stats;
  }

  /** Whether no probe row can match. */
  boolean isEmpty() {
    return groups.size() == 1
        && index(0, 0).keys().table().size() == 0
        && (rows.size() == 0 || groups.get(0).members == null);
  }

  int groupCount() {
    return groups.size();
  }

  /** The null-aware keys that are NULL in a group. The first group has none. */
  int pattern(int group) {
    return groups.get(group).pattern;
  }

  NullPatterns newProbePatterns() {
    return new NullPatterns(keys, !left);
  }

  /** A group's index on all keys but the {@code ignored} ones, built when it is first wanted. */
  synchronized RowIndex index(int group, int ignored) {
    Group owner = groups.get(group);
    RowIndex index = owner.indexes.get(ignored);
    if (index == null) {
      TableDemand demand =
          new TableDemand(
              true,
              owner.members == null ? rows.size() : owner.members.length,
              context.execution().memory());
      KeyIndex distinct =
          new KeyIndex(NullPatterns.without(keys, ignored), left, demand, context, stats);
      index = new RowIndex(distinct, owner.members, context.execution().memory());
      try {
        index.fill(rows, context, stats);
      } catch (RuntimeException | Error e) {
        index.close();
        throw e;
      }
      owner.indexes.put(ignored, index);
    }
    return index;
  }

  /** A zero for each row. */
  byte[] newRowFlags() {
    memory.resize(memory.bytes() + rows.size());
    return new byte[rows.size()];
  }

  @Override
  public synchronized void close() {
    groups.forEach(group -> group.indexes.values().forEach(RowIndex::close));
    groups.clear();
    memory.close();
  }

  private void group(NullPatterns patterns) {
    memory.resize((long) rows.size() * Integer.BYTES);
    Map<Integer, IntStream.Builder> members = new TreeMap<>(Map.of(0, IntStream.builder()));
    int[] found = new int[Math.min(rows.size(), context.settings().batchSize())];
    int row = 0;
    BatchStream batches = rows.replay();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      patterns.read(batch, found);
      for (int i = 0; i < batch.size(); i++) {
        members.computeIfAbsent(found[i], pattern -> IntStream.builder()).add(row++);
      }
    }
    members.forEach((pattern, group) -> groups.add(new Group(pattern, group.build().toArray())));
  }
}
