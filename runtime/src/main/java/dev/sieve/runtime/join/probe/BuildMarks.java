package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Sink;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the build rows that have a match, as a semi, anti or mark join does that has built its left
 * input. The probe rows mark the rows that they match, and later ones skip the links of rows that
 * are settled.
 *
 * <p>Threads share the flags and the skips without locks. A flag is only ever set, and every skip
 * that is ever written is valid.
 */
final class BuildMarks implements Sink<BuildMarks.Marker, byte[]> {
  /**
   * A probe row with this many candidates has them tested before the next row's are listed, so that
   * those can skip the settled.
   */
  private static final int MANY_CANDIDATES = 64;

  private final RowBuild build;
  private final Supplier<@Nullable ResidualTester> testers;
  private final boolean threeValued;
  private final NodeStats stats;
  private final byte[] matched;
  private final byte[] maybeMatched;

  /** For each link of an index, how many links from it on are known to be settled. */
  private final Map<RowIndex, int[]> skips = new ConcurrentHashMap<>();

  BuildMarks(
      RowBuild build,
      Supplier<@Nullable ResidualTester> testers,
      boolean threeValued,
      NodeStats stats) {
    this.build = build;
    this.testers = testers;
    this.threeValued = threeValued;
    this.stats = stats;
    this.matched = build.newRowFlags();
    this.maybeMatched = threeValued ? build.newRowFlags() : matched;
  }

  @Override
  public Marker newPart() {
    return new Marker();
  }

  /** Returns 1 for each build row that has a match. */
  @Override
  public byte[] finish(List<Marker> parts) {
    return matched;
  }

  /** Reads the verdicts, for the build rows replayed in order. */
  Condition.Evaluator newReader() {
    return new Condition.Evaluator() {
      private int row;

      @Override
      public void evaluate(Batch batch, byte[] truth) {
        for (int i = 0; i < batch.size(); i++, row++) {
          truth[i] = (byte) (matched[row] | ((maybeMatched[row] & ~matched[row]) << 1));
        }
      }
    };
  }

  /** Marks by the probe rows of one stream. */
  final class Marker implements Sink.Part {
    private final Candidates candidates = new Candidates(build, stats);
    private final @Nullable ResidualTester tester = testers.get();
    private int[] found = new int[0];
    private int pairs;
    private int firstUnmatched;
    private @Nullable RowIndex lastIndex;
    private int[] lastSkips = new int[0];

    @Override
    public void add(Batch batch) {
      int size = batch.size();
      if (found.length < size) {
        found = new int[size];
      }
      if (tester == null && candidates.isUnique()) {
        candidates.findRows(batch, found);
        for (int i = 0; i < size; i++) {
          if (found[i] >= 0) {
            matched[found[i]] = 1;
          }
        }
        return;
      }
      candidates.find(batch);
      for (int group = 0; group < candidates.groupCount(); group++) {
        int[] starts = candidates.starts(group);
        int[] ends = candidates.ends(group);
        int count = 0;
        for (int i = 0; i < size; i++) {
          found[count] = i;
          count += (starts[i] - ends[i]) >>> 31;
        }
        for (int j = 0; j < count; j++) {
          visit(batch, group, found[j]);
        }
        testPairs(batch, group);
      }
    }

    @Override
    public boolean isComplete() {
      while (firstUnmatched < matched.length && matched[firstUnmatched] != 0) {
        firstUnmatched++;
      }
      return firstUnmatched == matched.length;
    }

    private void visit(Batch batch, int group, int position) {
      if (candidates.isSearching() && tester != null) {
        search(batch, group, position, tester);
        return;
      }
      RowIndex index = candidates.index(group, position);
      byte[] settled = settledBy(group, position);
      int end = candidates.ends(group)[position];
      int listed = 0;
      for (int link = candidates.starts(group)[position];
          (link = nextUnsettled(index, settled, link, end)) < end;
          link++) {
        if (tester == null) {
          settled[index.row(link)] = 1;
          continue;
        }
        if (pairs == tester.capacity()) {
          testPairs(batch, group);
        }
        tester.positions[pairs] = position;
        tester.buildRows[pairs++] = index.row(link);
        listed++;
      }
      if (listed >= MANY_CANDIDATES) {
        testPairs(batch, group);
      }
    }

    private void search(Batch batch, int group, int position, ResidualTester residual) {
      int listed = 0;
      while (candidates.starts(group)[position] < candidates.ends(group)[position]) {
        if (pairs == residual.capacity()) {
          testPairs(batch, group);
        }
        int end =
            candidates.take(
                group, position, residual.buildRows, pairs, residual.capacity(), matched);
        Arrays.fill(residual.positions, pairs, end, position);
        listed += end - pairs;
        pairs = end;
      }
      if (listed >= MANY_CANDIDATES) {
        testPairs(batch, group);
      }
    }

    /** The first link from {@code from} on whose row is not settled, or {@code end}. */
    private int nextUnsettled(RowIndex index, byte[] settled, int from, int end) {
      if (from == end || settled[index.row(from)] == 0) {
        return from;
      }
      if (from + 1 == end) {
        return end;
      }
      int[] skip = skipsOf(index);
      int link = from;
      while (link < end && settled[index.row(link)] != 0) {
        link += Math.max(1, skip[link]);
      }
      skip[from] = link - from;
      return link;
    }

    private int[] skipsOf(RowIndex index) {
      if (index != lastIndex) {
        lastIndex = index;
        lastSkips =
            skips.computeIfAbsent(
                index,
                unused -> {
                  build.account((long) Integer.BYTES * index.links());
                  return new int[index.links()];
                });
      }
      return lastSkips;
    }

    private void testPairs(Batch batch, int group) {
      if (tester == null || pairs == 0) {
        return;
      }
      tester.test(batch, pairs);
      for (int j = 0; j < pairs; j++) {
        byte[] settled = settledBy(group, tester.positions[j]);
        int row = tester.buildRows[j];
        if (tester.truth[j] != Truth.FALSE && settled[row] == 0) {
          byte truth = tester.truth(batch, j);
          if (truth != Truth.FALSE) {
            (truth == Truth.TRUE ? settled : maybeMatched)[row] = 1;
          }
        }
      }
      pairs = 0;
    }

    /** The flags that the matches of a position can set. */
    private byte[] settledBy(int group, int position) {
      return threeValued && candidates.isByNull(group, position) ? maybeMatched : matched;
    }
  }
}
