package dev.sieve.runtime.join;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;

/**
 * The verdicts of a semi, anti or mark join that built its left input. The right rows mark the left
 * rows that they match, and a row that is settled leaves its chain, so it is not tested again.
 *
 * <p>Streams share the flags without locks, which is safe because a flag is only ever set.
 */
final class BuildMarks {
  private final RowBuild build;
  private final Residual residual;
  private final byte[] matched;
  private final byte[] maybeMatched;

  BuildMarks(RowBuild build, Residual residual) {
    this.build = build;
    this.residual = residual;
    this.matched = build.newRowFlags();
    this.maybeMatched = residual.threeValued() ? build.newRowFlags() : matched;
  }

  /** Marks by the right rows of one stream, and passes none of them on. */
  Stage.Step newMarker() {
    Candidates candidates = new Candidates(build);
    Residual.Tester tester = residual.newTester(build.rows().columns());
    return batch -> {
      candidates.find(batch);
      for (int group = 0; group < candidates.groupCount(); group++) {
        int[] ids = candidates.ids(group);
        for (int i = 0; i < batch.size(); i++) {
          if (ids[i] != KeyTable.ABSENT) {
            byte best = residual.bestCase(candidates.keyTruth(group, i));
            mark(candidates.index(group, i), ids[i], best, tester, batch, batch.rows()[i]);
          }
        }
      }
      return null;
    };
  }

  /** Reads the verdicts, for the left rows replayed in order. */
  Condition.Evaluator newReader() {
    return new Condition.Evaluator() {
      private int row;

      @Override
      public void evaluate(Batch batch, byte[] truth) {
        for (int i = 0; i < batch.size(); i++, row++) {
          truth[i] = Truth.ofMembership(matched[row] != 0, false, maybeMatched[row] != 0);
        }
      }
    };
  }

  private void mark(
      RowIndex index, int id, byte best, Residual.Tester tester, Batch probe, int probeRow) {
    byte[] settled = best == Truth.TRUE ? matched : maybeMatched;
    int previous = RowIndex.END;
    for (int link = index.first(id); link != RowIndex.END; link = index.next(link)) {
      int row = index.row(link);
      if (settled[row] == 0) {
        byte truth = tester.test(probe.columns(), probeRow, row);
        if (truth != Truth.FALSE) {
          (truth == Truth.TRUE ? settled : maybeMatched)[row] = 1;
        }
      }
      if (settled[row] == 0) {
        previous = link;
      } else {
        index.unlink(id, previous, link);
      }
    }
  }
}
