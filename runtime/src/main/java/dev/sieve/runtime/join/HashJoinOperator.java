package dev.sieve.runtime.join;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.Probes;
import dev.sieve.runtime.join.probe.Residual;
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
 * @param buildSide a hint, which the join drops if it proves wrong
 * @param keepOrder whether the output must follow the order of the left input
 */
public record HashJoinOperator(
    int nodeId,
    JoinType type,
    JoinInput left,
    JoinInput right,
    List<JoinKey> keys,
    @Nullable Residual residual,
    BuildSide buildSide,
    boolean keepOrder)
    implements Operator {
  @Override
  public Flow open(Context context) {
    Flow kept = context.fedBack().isEmpty() ? KeptBuild.tryJoin(this, context) : null;
    Flow flow = kept == null ? run(context) : kept;
    return type.makesPairs() ? flow.bounded() : flow;
  }

  private Flow run(Context context) {
    JoinRun run = new JoinRun(this, context);
    try {
      return run.start().holding(run);
    } catch (Throwable e) {
      Resources.closeAfter(e, run);
      throw e;
    }
  }

  JoinInput input(boolean leftSide) {
    return leftSide ? left : right;
  }

  boolean hasNullAwareKey() {
    for (JoinKey key : keys) {
      if (key.isNullAware()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the distinct keys of the right input tell all that the join needs of it. */
  boolean needsOnlyKeys() {
    return !type.makesPairs() && residual == null && (keys.size() == 1 || !hasNullAwareKey());
  }

  Probes newProbes(Context context) {
    return new Probes(
        type, residual, left.width(), right.width(), context, context.execution().stats(nodeId));
  }
}
