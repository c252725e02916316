package dev.sieve.runtime.join.probe;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.IndexedRows;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.range.Search;
import dev.sieve.runtime.range.SearchIndex;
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
public final class RowBuild implements Resource {
  /**
   * Room is kept for this many of the indexes that a probe's NULLs may call for, since they cannot
   * spill.
   */
  private static final int SPARE_INDEXES = 3;

  /** Up to about this many rows of a key are tested in the time of one search. */
  private static final int LEAST_SEARCHED_ROWS = 4;

  private final RowStore rows;
  private final List<JoinKey> keys;
  private final boolean left;
  private final Context context;
  private final MemoryBudget.Reservation memory;

  private final List<Group> groups = new ArrayList<>();
  private @Nullable SearchIndex search;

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

  /**
   * Creates a build, which is to be {@link #fill filled}.
   *
   * @param holder of which the rows' memory is a part
   */
  public RowBuild(
      RowStore rows,
      List<JoinKey> keys,
      boolean left,
      Context context,
      MemoryBudget.Reservation holder) {
    this.rows = rows;
    this.keys = keys;
    this.left = left;
    this.context = context;
    this.memory = holder.part();
  }

  /**
   * Groups the rows, and indexes the group in which exact matches are. Returns false if the memory
   * is refused.
   */
  public boolean fill(Claim claim) {
    NullPatterns patterns = new NullPatterns(keys, left);
    if (patterns.count() == 1) {
      groups.add(new Group(0, null));
    } else if (claim.resize(memory, (long) rows.size() * Integer.BYTES)) {
      group(patterns);
    } else {
      return false;
    }
    RowIndex exact = RowIndex.of(this, keys, groups.get(0).members, claim);
    if (exact == null) {
      return false;
    }
    groups.get(0).indexes.put(0, exact);
    try (MemoryBudget.Reservation spare = memory.part()) {
      long bytes =
          keys.size() == 1 ? 0 : exact.bytes() * Math.min(SPARE_INDEXES, patterns.count() - 1);
      return claim != Claim.TRY || !context.settings().spill().enabled() || spare.tryResize(bytes);
    }
  }

  /**
   * Indexes a filled build for the residual's search too, unless a key has so few rows that testing
   * them all is quicker. Returns false if the memory is refused.
   */
  public boolean addSearch(@Nullable Residual residual, Claim claim) {
    Search wanted = residual == null ? null : residual.search();
    if (wanted == null
        || NullPatterns.nullAwareKeys(keys) > 0
        || index(0, 0).neighbours()
            < Math.min(LEAST_SEARCHED_ROWS, context.settings().batchSize())) {
      return true;
    }
    List<Search.Equality> equalities =
        keys.stream()
            .map(
                key ->
                    new Search.Equality(
                        key.left(),
                        key.right(),
                        new KeyTable.Key(key.type(), key.nulls() == NullMode.NULL_SAFE)))
            .toList();
    search = new SearchIndex(wanted, equalities, left, context, memory);
    return search.fill(rows, claim);
  }

  @Nullable SearchIndex search() {
    return search == null || search.branches() == 0 ? null : search;
  }

  public boolean isLeft() {
    return left;
  }

  public RowStore rows() {
    return rows;
  }

  /** The table of the rows that have all their keys. */
  public IndexedRows table() {
    return index(0, 0).keys();
  }

  public long bytes() {
    return rows.bytes() + memory.bytes() + index(0, 0).bytes();
  }

  /** Whether no probe row can match. */
  public boolean isEmpty() {
    return groups.size() == 1
        && table().index().size() == 0
        && (rows.size() == 0 || groups.get(0).members == null);
  }

  /** Whether some row has a NULL in the {@code k}-th key, and that key is null-aware. */
  public boolean matchesAnything(int k) {
    int bit = 1 << NullPatterns.nullAwareKeys(keys.subList(0, k));
    return keys.get(k).isNullAware()
        && groups.stream().anyMatch(group -> (group.pattern & bit) != 0);
  }

  Context context() {
    return context;
  }

  MemoryBudget.Reservation holder() {
    return memory;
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
    return owner.indexes.computeIfAbsent(
        ignored,
        unused ->
            requireNonNull(
                RowIndex.of(
                    this, NullPatterns.without(keys, ignored), owner.members, Claim.OVERDRAW)));
  }

  /** Counts memory that a probe needs beside the build, and that is small next to it. */
  synchronized void account(long bytes) {
    memory.overdraw(memory.bytes() + bytes);
  }

  /** A zero for each row. */
  byte[] newRowFlags() {
    account(rows.size());
    return new byte[rows.size()];
  }

  @Override
  public synchronized void close() {
    groups.forEach(group -> group.indexes.values().forEach(RowIndex::close));
    groups.clear();
    if (search != null) {
      search.close();
    }
    memory.close();
  }

  private void group(NullPatterns patterns) {
    Map<Integer, IntStream.Builder> members = new TreeMap<>(Map.of(0, IntStream.builder()));
    IntStream.Builder complete = requireNonNull(members.get(0));
    int[] found = new int[Math.min(rows.size(), context.settings().batchSize())];
    int row = 0;
    BatchStream batches = rows.replay();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      patterns.read(batch, found);
      for (int i = 0; i < batch.size(); i++) {
        (found[i] == 0
                ? complete
                : members.computeIfAbsent(found[i], pattern -> IntStream.builder()))
            .add(row++);
      }
    }
    members.forEach((pattern, group) -> groups.add(new Group(pattern, group.build().toArray())));
  }
}
