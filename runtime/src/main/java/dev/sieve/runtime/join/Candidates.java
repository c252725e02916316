package dev.sieve.runtime.join;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * For each row of a probe batch and each group of a {@link RowBuild}, the rows that its keys match.
 */
final class Candidates {
  private final RowBuild build;
  private final NullPatterns nullPatterns;
  private final int[] groupPatterns;

  /** By {@link #place}. */
  private final @Nullable Way[] ways;

  private final int[][] ids;
  private int[] patterns = new int[0];
  private int[] positions = new int[0];
  private int[] found = new int[0];

  /** An index, and this stream's lookups in it. */
  private record Way(RowIndex index, KeyLookup lookup) {}

  Candidates(RowBuild build) {
    this.build = build;
    this.nullPatterns = build.newProbePatterns();
    this.groupPatterns = new int[build.groupCount()];
    Arrays.setAll(groupPatterns, build::pattern);
    this.ways = new @Nullable Way[groupPatterns.length * nullPatterns.count()];
    this.ids = new int[groupPatterns.length][];
  }

  void find(Batch batch) {
    if (patterns.length < batch.size()) {
      patterns = new int[batch.size()];
      positions = new int[batch.size()];
      found = new int[batch.size()];
      Arrays.setAll(ids, group -> new int[batch.size()]);
    }
    if (nullPatterns.count() == 1) {
      lookup(0, 0).find(batch, ids[0]);
    } else {
      nullPatterns.read(batch, patterns);
      BitSet present = new BitSet();
      Arrays.stream(patterns, 0, batch.size()).forEach(present::set);
      present.stream().forEach(pattern -> findPattern(batch, pattern));
    }
    HitRate.count(build.stats(), ids[0], batch.size());
  }

  int groupCount() {
    return ids.length;
  }

  /** The id, in {@link #index}, of the key at each position. */
  int[] ids(int group) {
    return ids[group];
  }

  RowIndex index(int group, int position) {
    return requireNonNull(ways[place(group, patterns[position] | groupPatterns[group])]).index();
  }

  /** What the keys of a match amount to: TRUE, or UNKNOWN if a NULL let it through. */
  byte keyTruth(int group, int position) {
    return (patterns[position] | groupPatterns[group]) == 0 ? Truth.TRUE : Truth.UNKNOWN;
  }

  private void findPattern(Batch batch, int pattern) {
    int count = 0;
    for (int i = 0; i < batch.size(); i++) {
      positions[count] = i;
      count += patterns[i] == pattern ? 1 : 0;
    }
    Batch alike = requireNonNull(batch.keep(positions, count));
    for (int group = 0; group < ids.length; group++) {
      lookup(group, pattern | groupPatterns[group]).find(alike, found);
      for (int j = 0; j < count; j++) {
        ids[group][positions[j]] = found[j];
      }
    }
  }

  private KeyLookup lookup(int group, int ignored) {
    Way way = ways[place(group, ignored)];
    if (way == null) {
      RowIndex index = build.index(group, ignored);
      way = new Way(index, index.keys().newLookup());
      ways[place(group, ignored)] = way;
    }
    return way.lookup();
  }

  private int place(int group, int ignored) {
    return ignored * groupPatterns.length + group;
  }
}
