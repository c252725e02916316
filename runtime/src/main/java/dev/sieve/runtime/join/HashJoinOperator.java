package dev.sieve.runtime.join;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash join.
 *
 * @param nodeId the plan node to which the figures go
 * @param keys the equalities; with none, every pair of rows is a candidate
 * @param residual the rest of the condition, over a left row and a right row
 * @param keepOrder whether the output must follow the order of the left input
 */
public record HashJoinOperator(
    int nodeId,
    JoinType type,
    JoinInput left,
    JoinInput right,
    List<JoinKey> keys,
    @Nullable RowExpression residual,
    BuildSide buildSide,
    boolean keepOrder)
    implements Operator {

  @Override
  public Flow open(Context context) {
    JoinRun run = new JoinRun(this, context);
    try {
      return run.start().holding(run);
    } catch (RuntimeException | Error e) {
      Resources.closeAfter(e, run);
      throw e;
    }
  }

  int nullAwareKeys() {
    return NullPatterns.nullAwareKeys(keys);
  }
}
