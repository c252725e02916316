package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each probe row with the build rows that it matches, in the probe's order, a batch at a
 * time.
 */
final class PairProbe implements BatchStream {
  private final BatchStream input;
  private final Candidates candidates;
  private final @Nullable ResidualTester tester;
  private final PairOutput output;
  private final Execution execution;
  private final int batchSize;

  /** The candidate pairs of one round. */
  private int[] positions = new int[0];

  private int[] buildRows = new int[0];

  /** The batch under way, and the first position that has candidates left. */
  private @Nullable Batch batch;

  private int position;

  /** The first position that has neither been output nor found to have no match. */
  private int undecided;

  /** An error of the residual, which comes after the pairs before it. */
  private @Nullable RuntimeException failure;

  PairProbe(
      BatchStream input,
      Candidates candidates,
      @Nullable ResidualTester tester,
      PairOutput output,
      Context context) {
    this.input = input;
    this.candidates = candidates;
    this.tester = tester;
    this.output = output;
    this.execution = context.execution();
    this.batchSize = context.settings().batchSize();
    if (tester != null) {
      positions = tester.positions;
      buildRows = tester.buildRows;
    }
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (failure != null) {
        throw failure;
      }
      Batch probe = batch == null ? nextProbe() : batch;
      if (probe == null) {
        return null;
      }
      execution.checkStop();
      // Each position may also be output without a match, so the pairs leave room for those.
      int room = output.keepsProbe() ? Math.max(1, batchSize / 2) : batchSize;
      int count =
          gather(
              output.keepsProbe() ? Math.min(probe.size(), position + room) : probe.size(), room);
      if (tester != null && count > 0) {
        count = keepPassing(probe, tester, count);
      }
      batch = position == probe.size() ? null : probe;
      Batch result = output.keepsProbe() ? withUnmatched(probe, count) : matches(probe, count);
      if (result != null) {
        return result;
      }
    }
  }

  private @Nullable Batch nextProbe() {
    Batch probe = input.next();
    if (probe != null) {
      candidates.find(probe);
      position = 0;
      undecided = 0;
    }
    return probe;
  }

  /** Lists up to {@code room} candidates of the positions before {@code last}. */
  private int gather(int last, int room) {
    int count = 0;
    for (; position < last; position++) {
      for (int group = 0; group < candidates.groupCount(); group++) {
        int[] starts = candidates.starts(group);
        int[] ends = candidates.ends(group);
        int left = ends[position] - starts[position];
        if (left > 0) {
          count = append(group, count, count + Math.min(left, room - count));
          if (starts[position] < ends[position]) {
            return count;
          }
        }
      }
    }
    return count;
  }

  /** Lists candidates of the current position from {@code at} on, and returns where they end. */
  private int append(int group, int at, int full) {
    if (positions.length < full) {
      positions = Arrays.copyOf(positions, Math.min(batchSize, 2 * full));
      buildRows = Arrays.copyOf(buildRows, positions.length);
    }
    int end = candidates.take(group, position, buildRows, at, full, null);
    for (int j = at; j < end; j++) {
      positions[j] = position;
    }
    return end;
  }

  private int keepPassing(Batch probe, ResidualTester residual, int count) {
    residual.test(probe, count);
    int kept = 0;
    int j = 0;
    try {
      for (; j < count; j++) {
        int passes = residual.truth(probe, j);
        positions[kept] = positions[j];
        buildRows[kept] = buildRows[j];
        kept += passes;
      }
    } catch (RuntimeException e) {
      failure = e;
      position = positions[j];
    }
    return kept;
  }

  private @Nullable Batch matches(Batch probe, int count) {
    if (count == 0) {
      return null;
    }
    int[] probeRows = new int[count];
    for (int j = 0; j < count; j++) {
      probeRows[j] = probe.rows()[positions[j]];
    }
    return output.pairs(probe, probeRows, Arrays.copyOf(buildRows, count), count);
  }

  /** The pairs, and between them the positions that are done with and had none. */
  private @Nullable Batch withUnmatched(Batch probe, int pairs) {
    int[] probeRows = new int[pairs + Math.max(0, position - undecided)];
    int[] partners = new int[probeRows.length];
    int count = 0;
    for (int j = 0; j <= pairs; j++) {
      for (int next = j < pairs ? positions[j] : position; undecided < next; undecided++) {
        probeRows[count] = probe.rows()[undecided];
        partners[count++] = PairOutput.NO_ROW;
      }
      if (j < pairs) {
        probeRows[count] = probe.rows()[positions[j]];
        partners[count++] = buildRows[j];
        undecided = positions[j] + 1;
      }
    }
    return count == 0 ? null : output.pairs(probe, probeRows, partners, count);
  }
}
