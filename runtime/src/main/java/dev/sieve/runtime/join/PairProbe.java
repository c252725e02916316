package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.Positions;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each probe row with the build rows that it matches, in the probe's order, a batch at a
 * time.
 */
final class PairProbe implements BatchStream {
  private static final int NO_ROW = -1;

  private final BatchStream input;
  private final Column[] build;
  private final Candidates candidates;
  private final Residual.Tester tester;
  private final PairLayout layout;
  private final boolean keepUnmatched;
  private final byte @Nullable [] matchedBuildRows;
  private final Context context;
  private final boolean oneMatchAtMost;

  private int[] probeRows = new int[0];
  private int[] buildRows = new int[0];
  private boolean hasGaps;

  // Where the last call stopped: the batch, the row in it, the group, and the link in its chain.
  private @Nullable Batch batch;
  private int position;
  private int group;
  private int link;
  private boolean matched;

  PairProbe(
      BatchStream input,
      RowBuild build,
      Residual residual,
      PairLayout layout,
      boolean keepUnmatched,
      byte @Nullable [] matchedBuildRows,
      Context context) {
    this.input = input;
    this.build = build.rows().columns();
    this.candidates = new Candidates(build);
    this.tester = residual.newTester(this.build);
    this.layout = layout;
    this.keepUnmatched = keepUnmatched;
    this.matchedBuildRows = matchedBuildRows;
    this.context = context;
    this.oneMatchAtMost = residual.isAbsent() && build.index(0, 0).isUnique();
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch probe = batch == null ? nextProbe() : batch;
      if (probe == null) {
        return null;
      }
      context.execution().checkStop();
      hasGaps = false;
      int count = oneMatchAtMost ? pairUnique(probe) : pairChains(probe);
      batch = position == probe.size() ? null : probe;
      if (count > 0) {
        return output(probe, count);
      }
    }
  }

  private @Nullable Batch nextProbe() {
    Batch probe = input.next();
    if (probe != null) {
      candidates.find(probe);
      if (probeRows.length < probe.size()) {
        probeRows = new int[probe.size()];
        buildRows = new int[probe.size()];
      }
      position = 0;
      startGroup(0);
      matched = false;
    }
    return probe;
  }

  private int pairUnique(Batch probe) {
    int[] ids = candidates.ids(0);
    int size = probe.size();
    byte[] found = new byte[size];
    for (int i = 0; i < size; i++) {
      found[i] = (byte) (~ids[i] >>> 31);
    }
    int count = Positions.of(found, size, 1, probeRows);
    int[] positions = probeRows;
    if (keepUnmatched) {
      hasGaps = count < size;
      positions = Batch.ALL;
      count = size;
    }
    for (int j = 0; j < count; j++) {
      buildRows[j] = ids[positions[j]];
      probeRows[j] = probe.rows()[positions[j]];
    }
    position = size;
    return count;
  }

  private int pairChains(Batch probe) {
    int count = 0;
    while (count < probeRows.length) {
      int probeRow = probe.rows()[position];
      if (link != RowIndex.END) {
        count = followChain(probe, probeRow, count);
      } else if (group + 1 < candidates.groupCount()) {
        startGroup(group + 1);
      } else {
        if (keepUnmatched && !matched) {
          probeRows[count] = probeRow;
          buildRows[count++] = NO_ROW;
          hasGaps = true;
        }
        matched = false;
        if (++position == probe.size()) {
          break;
        }
        startGroup(0);
      }
    }
    return count;
  }

  private int followChain(Batch probe, int probeRow, int start) {
    RowIndex index = candidates.index(group, position);
    int count = start;
    for (; link != RowIndex.END && count < probeRows.length; link = index.next(link)) {
      int buildRow = index.row(link);
      if (tester.test(probe.columns(), probeRow, buildRow) == Truth.TRUE) {
        probeRows[count] = probeRow;
        buildRows[count++] = buildRow;
      }
    }
    matched |= count > start;
    return count;
  }

  private void startGroup(int next) {
    group = next;
    int id = candidates.ids(group)[position];
    link = id == KeyTable.ABSENT ? RowIndex.END : candidates.index(group, position).first(id);
  }

  private Batch output(Batch probe, int count) {
    for (int i = 0; matchedBuildRows != null && i < count; i++) {
      if (buildRows[i] != NO_ROW) {
        matchedBuildRows[buildRows[i]] = 1;
      }
    }
    Column[] columns = layout.newColumns();
    layout.gatherProbe(
        new Gather(Arrays.copyOf(probeRows, count), count, false), probe.columns(), columns);
    layout.gatherBuild(new Gather(Arrays.copyOf(buildRows, count), count, hasGaps), build, columns);
    // A join that fans out fills its buffers, and then earns larger ones.
    if (batch != null && count < context.settings().batchSize()) {
      probeRows = new int[Math.min(context.settings().batchSize(), 2 * count)];
      buildRows = new int[probeRows.length];
    }
    return new Batch(columns, count);
  }
}
