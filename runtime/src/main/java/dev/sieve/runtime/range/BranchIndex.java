package dev.sieve.runtime.range;

import dev.sieve.runtime.hash.IndexedRows;
import dev.sieve.runtime.hash.KeyLookup;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The build rows for one branch of a {@link Search}. They are hashed by its equalities, and each
 * key's are sorted by the first inequality, which so leaves a prefix of them. A {@link MinTree}
 * finds those in the prefix that meet the second. A probe takes logarithmic time for each match.
 */
final class BranchIndex {
  private final @Nullable IndexedRows keys;
  private final List<BoundWords> bounds;
  private final SortedKeys sorted;

  /** By link, the second inequality's words, or zeros. */
  private final long[] seconds;

  private final long[] runningLeast;
  private final MinTree tree;

  /** The link of each row or -1, if later branches must ask. */
  private final int[] links;

  BranchIndex(
      @Nullable IndexedRows keys,
      List<BoundWords> bounds,
      Column[] operands,
      int size,
      boolean last,
      Execution execution) {
    this.keys = keys;
    this.bounds = bounds;
    int[] ids = ids(keys, size);
    List<long[]> words =
        bounds.stream().map(bound -> bound.ofBuild(operands, ids, execution)).toList();
    this.sorted =
        new SortedKeys(
            ids,
            keys == null ? 1 : keys.idLimit(),
            words.isEmpty() ? null : words.get(0),
            execution);
    this.seconds = words.size() > 1 ? sorted.byLink(words.get(1)) : new long[sorted.rows.length];
    this.runningLeast = sorted.runningLeast(seconds);
    this.tree = new MinTree(seconds);
    this.links = new int[last ? 0 : size];
    Arrays.fill(links, -1);
    for (int link = 0; !last && link < sorted.rows.length; link++) {
      links[sorted.rows[link]] = link;
    }
  }

  /** The id of each row's key, in an array that the table no longer holds. */
  static int[] ids(@Nullable IndexedRows keys, int size) {
    int[] ids = keys == null ? new int[size] : keys.ids();
    if (ids == null) {
      ids = new int[size];
      int limit = keys == null ? 0 : keys.idLimit();
      Arrays.setAll(ids, row -> row < limit ? row : -1);
    }
    if (keys != null) {
      keys.dropIds();
    }
    return ids;
  }

  /** One stream's search, for one probe batch at a time. */
  final class Cursor {
    private final @Nullable KeyLookup lookup = keys == null ? null : keys.index().newLookup();
    private final List<BoundWords.Reader> readers =
        bounds.stream().map(bound -> bound.new Reader()).toList();
    private int[] ids = new int[0];
    private long[] limits = new long[0];

    /** For each position, the links that are left to look at. The end moves down. */
    private int[] starts = ids;

    private int[] ends = ids;

    /** The ends as they were found. */
    private int[] firstEnds = ids;

    /** Writes each position's range of links, which is empty if none can match. */
    void find(Column[] keyColumns, Column[] operands, int[] rows, int count, int[] from, int[] to) {
      if (ids.length < count) {
        ids = new int[count];
        firstEnds = new int[count];
        limits = new long[count];
      }
      starts = from;
      ends = to;
      if (lookup == null) {
        Arrays.fill(ids, 0, count, 0);
      } else {
        lookup.find(keyColumns, rows, count, ids);
      }
      long[] firsts = readers.isEmpty() ? limits : readers.get(0).read(operands, rows, count, ids);
      if (readers.size() > 1) {
        limits = readers.get(1).read(operands, rows, count, ids);
      }
      sorted.findKeys(ids, count, from, to);
      sorted.cutAt(firsts, count, from, to, firstEnds);
      for (int i = 0, n = readers.size() > 1 ? count : 0; i < n; i++) {
        if (to[i] > from[i] && runningLeast[to[i] - 1] > limits[i]) {
          to[i] = from[i];
        }
      }
      System.arraycopy(to, 0, firstEnds, 0, count);
    }

    /**
     * Writes more of a position's build rows from {@code at} on, and returns where they end. That
     * is before {@code full} only if there are no more.
     *
     * @param settled flags rows that no probe needs any more, which then leave the index
     */
    int take(int position, int[] into, int at, int full, byte @Nullable [] settled) {
      int start = starts[position];
      long limit = limits[position];
      int[] rows = sorted.rows;
      int next = at;
      int link = ends[position] - 1;
      while (link >= start && next < full) {
        if (seconds[link] > limit) {
          link = runningLeast[link] > limit ? -1 : tree.previous(start, link, limit);
        } else if (settled != null && settled[rows[link]] != 0) {
          tree.remove(link--);
        } else {
          into[next++] = rows[link--];
        }
      }
      ends[position] = Math.max(start, link + 1);
      return next;
    }

    /** Whether a build row is among those that this branch finds for a position. */
    boolean finds(int position, int row) {
      int link = links[row];
      return link >= starts[position]
          && link < firstEnds[position]
          && seconds[link] <= limits[position];
    }
  }
}
