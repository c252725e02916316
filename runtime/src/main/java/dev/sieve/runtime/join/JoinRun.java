package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.store.RowStore;

/** One run of a join: picks the build side, and whether its rows or only its keys are kept. */
final class JoinRun implements Resource {
  private final HashJoinOperator join;
  private final Context context;
  private final NodeStats stats;
  private final Resources resources = new Resources();
  private final Probes probes;

  JoinRun(HashJoinOperator join, Context context) {
    this.join = join;
    this.context = context;
    this.stats = context.execution().stats(join.nodeId());
    this.probes = new Probes(join, context);
  }

  Flow start() {
    BuildSide side = join.keepOrder() && !canReorder() ? BuildSide.RIGHT : join.buildSide();
    boolean leftStreams = side != BuildSide.LEFT;
    Side left = side(join.left(), true, leftStreams ? context : context.unlimited());
    Side right = side(join.right(), false, leftStreams ? context.unlimited() : context);
    if (needsOnlyKeys()) {
      return joinKeys(side, left, right);
    }
    boolean buildLeft =
        side == BuildSide.SMALLER
            ? new SideRace(left, right, Intake.of(right.rows()), context).leftIsSmaller(false)
            : !leftStreams;
    recordBuildSide(buildLeft);
    if (!buildLeft) {
      return joinRows(right, left);
    }
    if (join.keepOrder() && join.type().makesPairs()) {
      // The left input must stream to keep its order, so the right is built, but only where it
      // matches.
      Flow matching = sift(right, left);
      JoinInput input =
          new JoinInput(unused -> matching, join.right().width(), join.right().used(), 0);
      return joinRows(side(input, false, context), left);
    }
    return joinRows(left, right);
  }

  @Override
  public void close() {
    resources.close();
  }

  /** Whether the left input's order can be kept even when the left input is built. */
  private boolean canReorder() {
    return !join.type().makesPairs()
        || (!join.type().keepsUnmatched(false) && join.nullAwareKeys() == 0);
  }

  private boolean needsOnlyKeys() {
    return !join.type().makesPairs()
        && join.residual() == null
        && (join.nullAwareKeys() == 0 || join.keys().size() == 1);
  }

  private Side side(JoinInput input, boolean left, Context inputContext) {
    Side side = new Side(input, left, inputContext);
    resources.add(side);
    return side;
  }

  /** The right rows that could match a left row. All the left rows are kept. */
  private Flow sift(Side right, Side left) {
    RowStore rows = left.readAll();
    KeyBuild keys = new KeyBuild(join.keys(), true, rows.size(), JoinType.INNER, context, stats);
    resources.add(keys);
    keys.finish(rows.replay());
    if (!join.type().makesPairs()) {
      keys.report(stats);
    }
    return probes.sift(keys, right, stats);
  }

  /**
   * The right input takes only the memory of its distinct keys, which no row count foretells. So
   * even a left input with fewer rows wins only if it is small, or those keys prove to be many.
   */
  private Flow joinKeys(BuildSide side, Side left, Side right) {
    KeyBuild keys =
        new KeyBuild(join.keys(), false, join.right().expectedRows(), join.type(), context, stats);
    resources.add(keys);
    boolean buildLeft =
        side != BuildSide.RIGHT
            && new SideRace(
                    left,
                    right,
                    new RowsThenKeys(right.rows(), keys, SideRace.allowance(context) / 4),
                    context)
                .leftIsSmaller(side == BuildSide.LEFT);
    recordBuildSide(buildLeft);
    if (buildLeft && !keys.hasRows()) {
      return joinRows(left, right);
    }
    keys.finish(buildLeft ? sift(right, left) : right.stream());
    right.close();
    if (!buildLeft) {
      keys.report(stats);
    }
    return probes.ofKeys(keys, left, buildLeft ? NodeStats.OFF : stats);
  }

  private Flow joinRows(Side build, Side probe) {
    Residual residual = Residual.of(join, build.isLeft(), context);
    RowBuild rows = new RowBuild(build.readAll(), join.keys(), build.isLeft(), context, stats);
    resources.add(rows);
    rows.fill();
    return probes.ofRows(rows, residual, probe);
  }

  private void recordBuildSide(boolean left) {
    stats.record(NodeStats.Choice.BUILD_SIDE, left ? "left" : "right");
  }
}
