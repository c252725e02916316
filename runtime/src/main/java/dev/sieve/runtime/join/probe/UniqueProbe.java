package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Positions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each probe row with its one build row, as a join on a primary key does. The probe's columns
 * are not rearranged: rows without a match only leave the selection.
 */
final class UniqueProbe implements Stage.Step {
  private final Candidates candidates;
  private final @Nullable ResidualTester tester;
  private final PairOutput output;
  private int[] found = new int[0];
  private int[] positions = new int[0];
  private byte[] flags = new byte[0];

  UniqueProbe(Candidates candidates, @Nullable ResidualTester tester, PairOutput output) {
    this.candidates = candidates;
    this.tester = tester;
    this.output = output;
  }

  @Override
  public @Nullable Batch apply(Batch probe) {
    int size = probe.size();
    if (found.length < size) {
      found = new int[size];
      positions = new int[size];
      flags = new byte[size];
    }
    candidates.findRows(probe, found);
    if (tester != null) {
      dropFailing(probe, tester);
    }
    int count = output.keepsProbe() ? size : findMatched(size);
    Batch kept = probe.keep(positions, count);
    if (kept == null) {
      return null;
    }
    if (kept.rows() == Batch.ALL) {
      return output.beside(kept, Arrays.copyOf(found, size));
    }
    int[] rows = kept.rows();
    int[] from = count == size ? Batch.ALL : positions;
    int[] buildRows = new int[kept.extent()];
    for (int j = 0; j < count; j++) {
      buildRows[rows[j]] = found[from[j]];
    }
    return output.beside(kept, buildRows);
  }

  /** Lists the positions that have a build row, unless all have, and returns their number. */
  private int findMatched(int size) {
    int signs = 0;
    for (int i = 0; i < size; i++) {
      signs |= found[i];
    }
    if (signs >= 0) {
      return size;
    }
    for (int i = 0; i < size; i++) {
      flags[i] = (byte) (found[i] >>> 31);
    }
    return Positions.of(flags, size, 0, positions);
  }

  private void dropFailing(Batch probe, ResidualTester residual) {
    int count = findMatched(probe.size());
    int[] matched = count == probe.size() ? Batch.ALL : positions;
    for (int from = 0; from < count; from += residual.capacity()) {
      int pairs = Math.min(residual.capacity(), count - from);
      System.arraycopy(matched, from, residual.positions, 0, pairs);
      for (int j = 0; j < pairs; j++) {
        residual.buildRows[j] = found[residual.positions[j]];
      }
      residual.test(probe, pairs);
      for (int j = 0; j < pairs; j++) {
        found[residual.positions[j]] |= residual.truth(probe, j) - 1;
      }
    }
  }
}
