package dev.sieve.runtime.join;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;

/** Tells whether each probe row has a match, and stops at the first build row that settles it. */
final class FirstMatchProbe implements Condition.Evaluator {
  private final Candidates candidates;
  private final Residual residual;
  private final Residual.Tester tester;

  FirstMatchProbe(RowBuild build, Residual residual) {
    this.candidates = new Candidates(build);
    this.residual = residual;
    this.tester = residual.newTester(build.rows().columns());
  }

  @Override
  public void evaluate(Batch batch, byte[] truth) {
    candidates.find(batch);
    Arrays.fill(truth, 0, batch.size(), Truth.FALSE);
    // The group without NULLs comes first, so no later group can better what an earlier one found.
    for (int group = 0; group < candidates.groupCount(); group++) {
      int[] ids = candidates.ids(group);
      for (int i = 0; i < batch.size(); i++) {
        if (ids[i] != KeyTable.ABSENT && truth[i] == Truth.FALSE) {
          truth[i] = search(batch, i, group, ids[i]);
        }
      }
    }
  }

  private byte search(Batch batch, int position, int group, int id) {
    RowIndex index = candidates.index(group, position);
    byte best = residual.bestCase(candidates.keyTruth(group, position));
    byte result = Truth.FALSE;
    for (int link = index.first(id);
        link != RowIndex.END && result != best;
        link = index.next(link)) {
      byte truth = tester.test(batch.columns(), batch.rows()[position], index.row(link));
      if (truth != Truth.FALSE) {
        result = truth == Truth.TRUE ? best : Truth.UNKNOWN;
      }
    }
    return result;
  }
}
