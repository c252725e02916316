package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import org.jspecify.annotations.Nullable;

/**
 * Makes the output batches of an inner or outer join.
 *
 * @param keepsProbe whether a probe row without a match is output, with NULLs for the build's
 *     columns
 * @param matched a flag for each build row, which is set as it is output. Null if no one needs to
 *     know
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record PairOutput(
    RowBuild build, int leftWidth, int rightWidth, boolean keepsProbe, byte @Nullable [] matched) {
  /** Stands for the build row of a probe row that has none. */
  static final int NO_ROW = -1;

  /** Pairs probe rows with build rows. The batch takes the arrays over. */
  Batch pairs(Batch probe, int[] probeRows, int[] buildRows, int count) {
    Column[] columns = withBuild(buildRows, count);
    Column[] from = probe.columns();
    new Gather(probeRows, count, false)
        .apply(
            from, Math.min(from.length, width(!build.isLeft())), columns, offset(!build.isLeft()));
    return new Batch(columns, count);
  }

  /**
   * The selected probe rows, which stay where they are. {@code buildRows} has a place for each row
   * up to the last.
   */
  Batch beside(Batch probe, int[] buildRows) {
    Column[] columns = withBuild(buildRows, probe.extent(), probe.rows(), probe.size());
    Column[] from = probe.columns();
    System.arraycopy(
        from, 0, columns, offset(!build.isLeft()), Math.min(from.length, width(!build.isLeft())));
    return probe.withColumns(columns);
  }

  /** Build rows, with NULLs for the probe's columns. */
  Column[] withBuild(int[] buildRows, int count) {
    return withBuild(buildRows, count, Batch.ALL, count);
  }

  private Column[] withBuild(int[] buildRows, int extent, int[] selected, int count) {
    int signs = 0;
    for (int i = 0, n = keepsProbe ? extent : 0; i < n; i++) {
      signs |= buildRows[i];
    }
    for (int i = 0; matched != null && i < count; i++) {
      if (buildRows[selected[i]] != NO_ROW) {
        matched[buildRows[selected[i]]] = 1;
      }
    }
    Column[] columns = Column.nulls(leftWidth + rightWidth);
    Column[] from = build.rows().columns();
    new Gather(buildRows, extent, signs < 0)
        .apply(from, Math.min(from.length, width(build.isLeft())), columns, offset(build.isLeft()));
    return columns;
  }

  private int width(boolean left) {
    return left ? leftWidth : rightWidth;
  }

  private int offset(boolean left) {
    return left ? 0 : leftWidth;
  }
}
