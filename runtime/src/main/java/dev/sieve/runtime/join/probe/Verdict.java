package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Selector;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.TruthColumn;
import java.util.Arrays;

/** Turns the truth of each left row's condition into the output of a semi, anti or mark join. */
final class Verdict {
  private Verdict() {}

  /** A step for one stream. Only a mark join tells an UNKNOWN match from a TRUE one. */
  static Stage.Step step(JoinType type, Condition.Evaluator matches, int width) {
    if (type == JoinType.MARK) {
      return batch -> mark(batch, matches, width);
    }
    return type == JoinType.ANTI ? new Selector(matches, Truth.FALSE) : unlessFalse(matches);
  }

  static Stage.Step unlessFalse(Condition.Evaluator matches) {
    return new Selector(
        (batch, truth) -> {
          matches.evaluate(batch, truth);
          Truth.isNotFalse(truth, batch.size());
        },
        Truth.TRUE);
  }

  private static Batch mark(Batch batch, Condition.Evaluator matches, int width) {
    byte[] truth = new byte[batch.size()];
    matches.evaluate(batch, truth);
    Column[] columns = Arrays.copyOf(batch.columns(), width + 1);
    columns[width] = TruthColumn.of(batch, truth);
    return batch.withColumns(columns);
  }
}
