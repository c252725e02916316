package dev.sieve.runtime.join;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import java.util.Arrays;

/** Puts the probe's and the build's columns where the join's output has them. */
record PairLayout(int leftWidth, int rightWidth, boolean probeIsLeft) {
  /** The probe column that an output column repeats, or -1. */
  int probeColumn(int output) {
    if (probeIsLeft) {
      return output < leftWidth ? output : -1;
    }
    return output < leftWidth ? -1 : output - leftWidth;
  }

  /** Output columns that are all NULL. */
  Column[] newColumns() {
    Column[] columns = new Column[leftWidth + rightWidth];
    Arrays.fill(columns, Column.NULL);
    return columns;
  }

  void gatherProbe(Gather rows, Column[] probe, Column[] output) {
    gather(probeIsLeft, rows, probe, output);
  }

  void gatherBuild(Gather rows, Column[] build, Column[] output) {
    gather(!probeIsLeft, rows, build, output);
  }

  private void gather(boolean left, Gather rows, Column[] from, Column[] output) {
    rows.apply(
        from, Math.min(from.length, left ? leftWidth : rightWidth), output, left ? 0 : leftWidth);
  }
}
