package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.store.RowStore;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds, by key, some of the rows of a build. The rows of one key form a chain of links, in the
 * order in which they were read.
 */
final class RowIndex implements Resource {
  static final int END = -1;

  private final KeyIndex keys;
  private final MemoryBudget.Reservation memory;

  /** The build row of each link, or null if every row is a link. */
  private final int @Nullable [] members;

  /** The first link of each key, or null if each key has one link, which is its id. */
  private int @Nullable [] first;

  private int[] next = new int[0];

  RowIndex(KeyIndex keys, int @Nullable [] members, MemoryBudget budget) {
    this.keys = keys;
    this.members = members;
    this.memory = budget.reserve();
  }

  void fill(RowStore store, Context context, NodeStats stats) {
    int links = members == null ? store.size() : members.length;
    memory.resize((long) links * Integer.BYTES);
    int[] ids = new int[links];
    int[] rows = new int[Math.min(links, context.settings().batchSize())];
    int[] found = new int[rows.length];
    // Knowing the keys' range spares a direct table from growing.
    boolean surveying = links > rows.length;
    for (int from = 0; surveying && from < links; from += rows.length) {
      context.execution().checkStop();
      surveying = keys.survey(store.columns(), rows, rowsFrom(from, links, rows));
    }
    for (int from = 0; from < links; from += rows.length) {
      context.execution().checkStop();
      int count = rowsFrom(from, links, rows);
      keys.add(store.columns(), rows, count, found);
      System.arraycopy(found, 0, ids, from, count);
    }
    keys.finish();
    chain(ids, keys.table().size());
    stats.add(NodeStats.Counter.BUILD_BYTES, memory.bytes());
  }

  KeyIndex keys() {
    return keys;
  }

  /** Whether each key has one row, whose number is the key's id. */
  boolean isUnique() {
    return first == null && members == null;
  }

  /** The first link of a key, or {@link #END} if it is absent. */
  int first(int id) {
    return first == null || id < 0 ? id : first[id];
  }

  int next(int link) {
    return first == null ? END : next[link];
  }

  int row(int link) {
    return members == null ? link : members[link];
  }

  /**
   * Drops a link whose row no probe needs again. Threads may race: all that a lost update can do is
   * bring back a dropped link.
   *
   * @param previous the link before it, or {@link #END}
   */
  void unlink(int id, int previous, int link) {
    if (first == null) {
      return;
    }
    if (previous == END) {
      first[id] = next[link];
    } else {
      next[previous] = next[link];
    }
  }

  @Override
  public void close() {
    keys.close();
    memory.close();
  }

  /** Writes the rows of as many links as fit, and returns their number. */
  private int rowsFrom(int from, int links, int[] rows) {
    int count = Math.min(rows.length, links - from);
    for (int i = 0; i < count; i++) {
      rows[i] = row(from + i);
    }
    return count;
  }

  /** Turns each link's key id, in place, into the next link of that key. */
  private void chain(int[] ids, int distinct) {
    if (distinct == ids.length) {
      memory.resize(0);
      return;
    }
    memory.resize(((long) ids.length + distinct) * Integer.BYTES);
    int[] heads = new int[distinct];
    Arrays.fill(heads, END);
    for (int link = ids.length - 1; link >= 0; link--) {
      int id = ids[link];
      if (id != KeyTable.ABSENT) {
        ids[link] = heads[id];
        heads[id] = link;
      }
    }
    first = heads;
    next = ids;
  }
}
