package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Selector;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.TruthColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns the truth of each left row's condition into the output of a semi, anti or mark join. */
final class Verdict {
  private static final byte[] ALL_TRUE = new byte[Settings.MAX_BATCH_SIZE];

  static {
    Arrays.fill(ALL_TRUE, Truth.TRUE);
  }

  private Verdict() {}

  /** A step for one stream. Only a mark join tells an UNKNOWN match from a TRUE one. */
  static Stage.Step step(JoinType type, Condition.Evaluator matches, int width) {
    if (type == JoinType.MARK) {
      return batch -> mark(batch, matches, width);
    }
    return type == JoinType.ANTI ? new Selector(matches, Truth.FALSE) : unlessFalse(matches);
  }

  /**
   * Where a filter has gone before, most batches pass whole, which is quicker to see than to list.
   */
  static Stage.Step unlessFalse(Condition.Evaluator matches) {
    return new Stage.Step() {
      private byte[] truth = new byte[0];
      private int[] scratch = new int[0];

      @Override
      public @Nullable Batch apply(Batch batch) {
        int size = batch.size();
        if (truth.length < size) {
          truth = new byte[size];
          scratch = new int[size];
        }
        matches.evaluate(batch, truth);
        if (size == 1) {
          return truth[0] == Truth.FALSE ? null : batch;
        }
        if (Arrays.equals(truth, 0, size, ALL_TRUE, 0, size)) {
          return batch;
        }
        Truth.isNotFalse(truth, size);
        return batch.where(truth, Truth.TRUE, scratch);
      }
    };
  }

  private static Batch mark(Batch batch, Condition.Evaluator matches, int width) {
    byte[] truth = new byte[batch.size()];
    matches.evaluate(batch, truth);
    Column[] columns = Arrays.copyOf(batch.columns(), width + 1);
    columns[width] = TruthColumn.of(batch, truth);
    return batch.withColumns(columns);
  }
}
