package dev.sieve.runtime.join.probe;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.hash.KeyLookup;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.range.SearchIndex;
import dev.sieve.runtime.vector.Batch;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * For each row of a probe batch and each group of a {@link RowBuild}, the links of the rows that
 * its keys match. If the build has a {@link SearchIndex}, the groups are its branches, and the
 * links only those that it finds.
 */
final class Candidates {
  private final RowBuild build;
  private final NodeStats stats;
  private final NullPatterns nullPatterns;
  private final int[] groupPatterns;

  /** By {@link #place}. */
  private final @Nullable Lookup[] lookups;

  private final SearchIndex.@Nullable Searcher searcher;

  /** The searcher, if it found the candidates of the current batch. */
  private SearchIndex.@Nullable Searcher searching;

  private final int[][] starts;
  private final int[][] ends;
  private int[] patterns = new int[0];
  private int[] positions = new int[0];
  private int[] foundStarts = new int[0];
  private int[] foundEnds = new int[0];

  /** An index, and this stream's lookups in it. */
  private record Lookup(RowIndex index, KeyLookup keys) {
    void findIds(Batch batch, int[] ids) {
      keys.find(
          JoinKey.pick(batch.columns(), index.probeColumns()), batch.rows(), batch.size(), ids);
    }
  }

  Candidates(RowBuild build, NodeStats stats) {
    this.build = build;
    this.stats = stats;
    this.nullPatterns = build.newProbePatterns();
    SearchIndex search = build.search();
    this.searcher = search == null ? null : search.newSearcher();
    this.groupPatterns = new int[search == null ? build.groupCount() : search.branches()];
    Arrays.setAll(groupPatterns, group -> search == null ? build.pattern(group) : 0);
    this.lookups = new @Nullable Lookup[groupPatterns.length * nullPatterns.count()];
    this.starts = new int[groupPatterns.length][];
    this.ends = new int[groupPatterns.length][];
  }

  /** Whether there is one index for all rows, because no key is null-aware. */
  boolean isPlain() {
    return nullPatterns.count() == 1;
  }

  /** Whether a probe row has one candidate at most, so that {@link #findRows} serves. */
  boolean isUnique() {
    return isPlain() && lookup(0, 0).index.isUnique();
  }

  /** Writes the one build row for each position, or a negative number. */
  void findRows(Batch batch, int[] rows) {
    Lookup only = lookup(0, 0);
    only.findIds(batch, rows);
    HitRate.count(stats, rows, batch.size());
    only.index.toRows(rows, batch.size());
  }

  /** Finds the {@link #starts} and {@link #ends} for a batch. */
  void find(Batch batch) {
    int size = batch.size();
    if (patterns.length < size) {
      patterns = new int[size];
      positions = new int[size];
      foundStarts = new int[size];
      foundEnds = new int[size];
      Arrays.setAll(starts, group -> new int[size]);
      Arrays.setAll(ends, group -> new int[size]);
    }
    searching = searcher != null && searcher.find(batch, starts, ends) ? searcher : null;
    if (searching != null) {
      count(size);
      return;
    }
    int any = isPlain() ? 0 : nullPatterns.read(batch, patterns);
    if (any == 0) {
      for (int group = 0; group < starts.length; group++) {
        if (group < build.groupCount()) {
          findLinks(group, 0, batch, starts[group], ends[group]);
        } else {
          System.arraycopy(starts[group], 0, ends[group], 0, size);
        }
      }
    } else {
      BitSet present = new BitSet();
      Arrays.stream(patterns, 0, size).forEach(present::set);
      present.stream().forEach(pattern -> findPattern(batch, pattern));
    }
  }

  int groupCount() {
    return starts.length;
  }

  /** Whether the links are a search's, so that only {@link #take} knows their rows. */
  boolean isSearching() {
    return searching != null;
  }

  /**
   * Writes more of a position's build rows from {@code at} on, takes their links off its range, and
   * returns where they end. That is before {@code full} only if the range is used up.
   *
   * @param settled flags rows that a search need never find again
   */
  int take(int group, int position, int[] into, int at, int full, byte @Nullable [] settled) {
    if (searching != null) {
      return searching.take(group, position, into, at, full, settled);
    }
    int link = starts[group][position];
    int count = Math.min(ends[group][position] - link, full - at);
    RowIndex index = index(group, position);
    for (int j = 0; j < count; j++) {
      into[at + j] = index.row(link + j);
    }
    starts[group][position] = link + count;
    return at + count;
  }

  /** The first link, in {@link #index}, for each position. */
  int[] starts(int group) {
    return starts[group];
  }

  int[] ends(int group) {
    return ends[group];
  }

  RowIndex index(int group, int position) {
    return requireNonNull(lookups[place(group, patterns[position] | groupPatterns[group])]).index();
  }

  /**
   * Whether a NULL let the matches of a position through, so that a mark join counts them as
   * UNKNOWN.
   */
  boolean isByNull(int group, int position) {
    return (patterns[position] | groupPatterns[group]) != 0;
  }

  private void count(int size) {
    if (stats.enabled()) {
      for (int i = 0; i < size; i++) {
        positions[i] = -1;
        for (int group = 0; group < starts.length; group++) {
          positions[i] &= (ends[group][i] - starts[group][i] - 1) >> 31;
        }
      }
      HitRate.count(stats, positions, size);
      stats.record(NodeStats.Choice.STRATEGY, starts.length > 1 ? "BRANCHES" : "RANGE");
    }
  }

  private void findLinks(int group, int pattern, Batch batch, int[] first, int[] last) {
    Lookup lookup = lookup(group, pattern | groupPatterns[group]);
    lookup.findIds(batch, first);
    if (group == 0) {
      HitRate.count(stats, first, batch.size());
    }
    lookup.index.toLinks(first, last, batch.size());
  }

  private void findPattern(Batch batch, int pattern) {
    int count = 0;
    for (int i = 0; i < batch.size(); i++) {
      positions[count] = i;
      count += patterns[i] == pattern ? 1 : 0;
    }
    Batch alike = requireNonNull(batch.keep(positions, count));
    for (int group = 0; group < starts.length; group++) {
      findLinks(group, pattern, alike, foundStarts, foundEnds);
      for (int j = 0; j < count; j++) {
        starts[group][positions[j]] = foundStarts[j];
        ends[group][positions[j]] = foundEnds[j];
      }
    }
  }

  private Lookup lookup(int group, int ignored) {
    Lookup lookup = lookups[place(group, ignored)];
    if (lookup == null) {
      RowIndex index = build.index(group, ignored);
      lookup = new Lookup(index, index.keys().index().newLookup());
      lookups[place(group, ignored)] = lookup;
    }
    return lookup;
  }

  private int place(int group, int ignored) {
    return ignored * groupPatterns.length + group;
  }
}
