package dev.sieve.runtime.join;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.KeyBuild;
import dev.sieve.runtime.join.probe.RowBuild;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import org.jspecify.annotations.Nullable;

/**
 * The build of a join that is opened again and again, for each outer row or each round, while one
 * input stays the same. It lasts until the execution ends.
 */
final class KeptBuild implements Resource {
  /** Building a table takes about as long as filtering its rows this many times. */
  private static final int RUNS_BEFORE_KEEPING = 4;

  /** It cannot spill, so its rows take at most one part in this many of the free memory. */
  private static final int SHARE_OF_MEMORY = 8;

  private final Resources resources = new Resources();
  private int runs;
  private @Nullable KeyBuild keys;
  private @Nullable RowBuild rows;

  /** The join's output, or null if this run must build a table of its own. */
  static @Nullable Flow tryJoin(HashJoinOperator join, Context context) {
    boolean left = !canKeep(join, false, context);
    if (left && !canKeep(join, true, context)) {
      return null;
    }
    KeptBuild build = context.execution().memoize(join, KeptBuild.class, KeptBuild::new);
    if (build.runs <= RUNS_BEFORE_KEEPING && build.runs++ == RUNS_BEFORE_KEEPING) {
      build.fill(join, left, context);
    }
    return build.probe(join, context);
  }

  @Override
  public void close() {
    keys = null;
    rows = null;
    resources.close();
  }

  /**
   * The probe must leave no mark on the build, and need no filter from it. The index of a search
   * may depend on the outer row.
   */
  private static boolean canKeep(HashJoinOperator join, boolean left, Context context) {
    JoinType type = join.type();
    return join.input(left).operator().isKept(context.execution())
        && !type.keepsUnmatched(left)
        && (join.residual() == null || join.residual().search() == null)
        && !(left && (join.keepOrder() || !type.makesPairs()))
        && !join.input(!left).gainsFromFilters();
  }

  private void fill(HashJoinOperator join, boolean left, Context context) {
    Execution execution = context.execution();
    execution.track(this);
    Side side = new Side(join, join.input(left), left, context);
    resources.add(side);
    long room = execution.memory().available() / SHARE_OF_MEMORY;
    while (!side.isDone() && !side.isRefused() && side.kept().bytes() <= room) {
      side.step();
    }
    if (!side.isDone() || side.failure() != null) {
      close();
    } else if (side.kept().keys() != null) {
      keys = side.kept().keys();
    } else {
      RowBuild all =
          new RowBuild(side.kept().rows(), join.keys(), left, context, side.kept().holder());
      resources.add(all);
      rows = all;
      if (!all.fill(Claim.TRY)) {
        close();
      }
    }
  }

  private @Nullable Flow probe(HashJoinOperator join, Context context) {
    if (keys == null && rows == null) {
      return null;
    }
    Flow probe = join.input(rows == null || !rows.isLeft()).operator().open(context);
    try {
      return rows != null
          ? join.newProbes(context).ofRows(rows, probe)
          : join.newProbes(context).ofKeys(requireNonNull(keys), () -> null, probe);
    } catch (Throwable e) {
      Resources.closeAfter(e, probe);
      throw e;
    }
  }
}
