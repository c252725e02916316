package dev.sieve.runtime.join.probe;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.IndexedRows;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds, by key, some of the rows of a build. The rows are lined up by key, each key's in the order
 * in which they were read. A place in that line is a <em>link</em>, so the matches of a key are a
 * range of links.
 */
final class RowIndex implements Resource {
  private final IndexedRows keys;
  private final int[] keyColumns;
  private final MemoryBudget.Reservation memory;

  /**
   * The first link of each id, and last the number of links. Null if a key has one link, which is
   * its id.
   */
  private int @Nullable [] starts;

  /** The build row of each link. Null if that is the link itself. */
  private int @Nullable [] rows;

  private int links;

  private RowIndex(IndexedRows keys, int[] keyColumns, MemoryBudget.Reservation memory) {
    this.keys = keys;
    this.keyColumns = keyColumns;
    this.memory = memory;
  }

  /**
   * Indexes some rows of a build, or all if {@code members} is null.
   *
   * @return null if the memory is refused
   */
  static @Nullable RowIndex of(
      RowBuild build, List<JoinKey> keys, int @Nullable [] members, Claim claim) {
    KeyRows source =
        new KeyRows(
            JoinKey.pick(build.rows().columns(), JoinKey.columns(keys, build.isLeft())),
            members,
            members == null ? build.rows().size() : members.length);
    List<KeyTable.Key> tableKeys =
        keys.stream()
            .map(key -> new KeyTable.Key(key.type(), key.nulls() == NullMode.NULL_SAFE))
            .toList();
    IndexedRows indexed = IndexedRows.of(tableKeys, source, claim, build.context(), build.holder());
    if (indexed == null) {
      return null;
    }
    RowIndex index =
        new RowIndex(indexed, JoinKey.columns(keys, !build.isLeft()), build.holder().part());
    boolean linedUp = false;
    try {
      linedUp = index.lineUp(source, members, claim);
      return linedUp ? index : null;
    } finally {
      if (!linedUp) {
        index.close();
      }
    }
  }

  IndexedRows keys() {
    return keys;
  }

  /** Where a probe's batches have the keys. */
  int[] probeColumns() {
    return keyColumns;
  }

  long bytes() {
    return keys.bytes() + memory.bytes();
  }

  int links() {
    return links;
  }

  /** How many rows the average row shares its key with, itself included. */
  double neighbours() {
    int[] first = starts;
    double pairs = first == null ? links : 0;
    for (int id = 0; first != null && id < keys.idLimit(); id++) {
      pairs += Math.pow(first[id + 1] - first[id], 2);
    }
    return pairs / Math.max(1, links);
  }

  /** Whether each key has one row. */
  boolean isUnique() {
    return starts == null;
  }

  /**
   * Turns each id into the first of its links, and writes where they end. An absent key has none.
   */
  void toLinks(int[] ids, int[] ends, int count) {
    int[] first = starts;
    for (int i = 0; i < count; i++) {
      int present = ~ids[i] >> 31;
      int id = ids[i] & present;
      ends[i] = (first == null ? id + 1 : first[id + 1]) & present;
      ids[i] = (first == null ? id : first[id]) & present;
    }
  }

  int row(int link) {
    return rows == null ? link : rows[link];
  }

  /** Turns each id of a unique index into its row. An absent key stays negative. */
  void toRows(int[] ids, int count) {
    int[] ofLink = rows;
    for (int i = 0, n = ofLink == null || links == 0 ? 0 : count; i < n; i++) {
      int absent = ids[i] >> 31;
      ids[i] = requireNonNull(ofLink)[ids[i] & ~absent] | absent;
    }
  }

  @Override
  public void close() {
    starts = null;
    rows = null;
    keys.close();
    memory.close();
  }

  /** A counting sort of the rows by id. */
  private boolean lineUp(KeyRows source, int @Nullable [] members, Claim claim) {
    int[] ids = keys.ids();
    int limit = keys.idLimit();
    if (ids == null || limit == 0) {
      rows = members;
      links = limit;
      keys.dropIds();
      return true;
    }
    if (!claim.resize(memory, Integer.BYTES * (ids.length + limit + 2L))) {
      return false;
    }
    int[] first = new int[limit + 2];
    for (int id : ids) {
      first[id + 1]++;
    }
    // Rows without a key were counted first, and get no link.
    first[0] = 0;
    for (int id = 1; id <= limit; id++) {
      first[id] += first[id - 1];
    }
    links = first[limit];
    first[limit + 1] = links;
    int[] lined = new int[links];
    for (int position = ids.length - 1; position >= 0; position--) {
      if (ids[position] != KeyTable.ABSENT) {
        lined[--first[ids[position] + 1]] = source.row(position);
      }
    }
    System.arraycopy(first, 1, first, 0, limit + 1);
    boolean unique = links == limit && links == keys.index().size();
    starts = unique ? null : first;
    rows = lined;
    memory.overdraw(Integer.BYTES * (links + (unique ? 0 : limit + 2L)));
    keys.dropIds();
    return true;
  }
}
