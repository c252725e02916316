package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.List;

/** Tests candidate pairs of rows against a join's residual, a batch at a time, for one stream. */
final class ResidualTester {
  /**
   * The truth of every pair of a batch on which the residual has failed. A probe then tests singly
   * the pairs that it gets to, so that it raises only the errors that it would raise row by row.
   */
  static final byte UNTESTED = 3;

  /** The pairs so far: the position of the probe row in its batch, and the build row. */
  final int[] positions;

  final int[] buildRows;
  final byte[] truth;
  private final int[] probeRows;
  private final Residual residual;
  private final Condition.Evaluator evaluator;
  private final RowBuild build;
  private final boolean threeValued;
  private final Execution execution;

  /** If not {@code threeValued}, UNKNOWN is reported as FALSE. */
  ResidualTester(
      Residual residual,
      Condition.Evaluator evaluator,
      RowBuild build,
      boolean threeValued,
      Context context) {
    this.residual = residual;
    this.evaluator = evaluator;
    this.build = build;
    this.threeValued = threeValued;
    this.execution = context.execution();
    this.positions = new int[context.settings().batchSize()];
    this.buildRows = new int[positions.length];
    this.probeRows = new int[positions.length];
    this.truth = new byte[positions.length];
  }

  /** The most pairs that are tested at once. */
  int capacity() {
    return positions.length;
  }

  /** Writes the {@link #truth} of the first pairs. */
  void test(Batch probe, int count) {
    execution.checkStop();
    int[] rows = probe.rows();
    for (int j = 0; j < count; j++) {
      probeRows[j] = rows[positions[j]];
    }
    try {
      evaluate(probe, probeRows, buildRows, count, truth);
    } catch (RuntimeException e) {
      if (e instanceof SieveException own && !own.reason().isAboutData()) {
        throw e;
      }
      Arrays.fill(truth, 0, count, UNTESTED);
    }
  }

  /**
   * The truth of a pair of the last {@link #test}. It throws if the residual fails on that pair.
   */
  byte truth(Batch probe, int pair) {
    if (truth[pair] != UNTESTED) {
      return truth[pair];
    }
    byte[] one = new byte[1];
    evaluate(probe, new int[] {probeRows[pair]}, new int[] {buildRows[pair]}, 1, one);
    return one[0];
  }

  private void evaluate(Batch probe, int[] ofProbe, int[] ofBuild, int count, byte[] into) {
    Gather fromProbe = new Gather(ofProbe, count, false);
    Gather fromBuild = new Gather(ofBuild, count, false);
    List<Integer> fields = residual.fields();
    Column[] columns = Column.nulls(fields.isEmpty() ? 0 : fields.get(fields.size() - 1) + 1);
    for (int field : fields) {
      boolean left = field < residual.leftWidth();
      int column = left ? field : field - residual.leftWidth();
      columns[field] =
          left == build.isLeft()
              ? fromBuild.apply(build.rows().columns()[column])
              : fromProbe.apply(probe.column(column));
    }
    // One long value may be in many pairs.
    int done = 0;
    BatchStream pieces = BatchStream.of(new Batch(columns, count)).bounded();
    for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
      byte[] some = piece.size() == count ? into : new byte[piece.size()];
      evaluator.evaluate(piece, some);
      if (piece.size() < count) {
        System.arraycopy(some, 0, into, done, some.length);
        done += some.length;
      }
    }
    for (int j = 0, n = threeValued ? 0 : count; j < n; j++) {
      into[j] = (byte) (into[j] & Truth.TRUE);
    }
  }
}
