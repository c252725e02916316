package dev.sieve.runtime.join;

import dev.sieve.runtime.NodeStats;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.flow.Condition;
import dev.sieve.runtime.flow.Context;
import dev.sieve.runtime.flow.Flow;
import dev.sieve.runtime.flow.Stage;
import java.util.function.Supplier;

/** One run of a join: picks the build side, builds, and puts the right probe on the other side. */
final class JoinRun implements Resource {
  private final HashJoinOperator join;
  private final Context context;
  private final NodeStats stats;
  private final Resources resources = new Resources();

  JoinRun(HashJoinOperator join, Context context) {
    this.join = join;
    this.context = context;
    this.stats = context.execution().stats(join.nodeId());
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
            ? new SideRace(left, right, right.rows(), context).leftIsSmaller(false)
            : !leftStreams;
    recordBuildSide(buildLeft);
    if (!buildLeft) {
      return probeRows(right, left);
    }
    if (join.keepOrder() && join.type().makesPairs()) {
      // The left input must stream to keep its order, so the right is built, but only where it
      // matches.
      Flow matching = sift(right, left);
      JoinInput input =
          new JoinInput(unused -> matching, join.right().width(), join.right().used(), 0);
      return probeRows(side(input, false, context), left);
    }
    return probeRows(left, right);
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
    if (keys.isEmpty()) {
      return nothing();
    }
    Flow flow = right.stream();
    prefilterAtScan(keys.index(), flow, right);
    return flow.then(Stage.of(() -> keys.sift(stats)));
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
      return probeRows(left, right);
    }
    keys.finish(buildLeft ? sift(right, left) : right.stream());
    right.close();
    if (!buildLeft) {
      keys.report(stats);
    }
    if (keys.rejectsEveryRow()) {
      left.close();
      return nothing();
    }
    Flow flow = left.stream();
    prefilterAtScan(keys.index(), flow, left);
    return verdicts(flow, () -> keys.membership(buildLeft ? NodeStats.OFF : stats));
  }

  private void recordBuildSide(boolean left) {
    stats.record(NodeStats.Choice.BUILD_SIDE, left ? "left" : "right");
  }

  private Flow probeRows(Side build, Side probe) {
    Residual residual = Residual.of(join, build.isLeft(), context);
    RowBuild rows = new RowBuild(build.readAll(), join.keys(), build.isLeft(), context, stats);
    resources.add(rows);
    rows.fill();
    Flow flow;
    if (rows.isEmpty() && !join.type().keepsUnmatched(probe.isLeft())) {
      probe.close();
      flow = nothing();
    } else {
      flow = probe.stream();
      if (!rows.isEmpty() && join.nullAwareKeys() == 0) {
        prefilterAtScan(rows.index(0, 0).keys(), flow, probe);
      }
    }
    flow = residual.threadSafe() ? flow : flow.serial();
    if (join.type().makesPairs()) {
      return pairs(flow, rows, residual, probe.isLeft());
    }
    if (probe.isLeft()) {
      return verdicts(flow, () -> new FirstMatchProbe(rows, residual));
    }
    BuildMarks marks = new BuildMarks(rows, residual);
    Flow marking = flow.then(Stage.of(marks::newMarker));
    return verdicts(
        Flow.of(context, marking.andThen(rows.rows().replay()), marking), marks::newReader);
  }

  private Flow pairs(Flow probe, RowBuild build, Residual residual, boolean probeIsLeft) {
    PairLayout layout = new PairLayout(join.left().width(), join.right().width(), probeIsLeft);
    boolean keepProbe = join.type().keepsUnmatched(probeIsLeft);
    boolean keepBuild = join.type().keepsUnmatched(!probeIsLeft);
    byte[] matched = keepBuild ? build.newRowFlags() : null;
    Flow flow =
        probe.then(
            input -> new PairProbe(input, build, residual, layout, keepProbe, matched, context),
            layout::probeColumn);
    if (matched == null) {
      return flow;
    }
    return Flow.of(
        context, flow.andThen(new UnmatchedRows(build.rows(), matched, layout, context)), flow);
  }

  /** Turns the truth of each left row's condition into the output of a semi, anti or mark join. */
  private Flow verdicts(Flow left, Supplier<Condition.Evaluator> evaluators) {
    int width = join.left().width();
    return left.then(
        Stage.of(() -> Verdict.step(join.type(), evaluators.get(), width)),
        column -> column < width ? column : -1);
  }

  /** Moves the prefilter to the probe's scan if a row without a match cannot affect the result. */
  private void prefilterAtScan(KeyIndex index, Flow flow, Side probe) {
    if (join.keys().size() == 1
        && join.nullAwareKeys() == 0
        && !join.type().keepsUnmatched(probe.isLeft())) {
      index.movePrefilterToScan(flow, join.keys().get(0).column(probe.isLeft()));
    }
  }

  private Flow nothing() {
    return Flow.of(context, () -> null, () -> {});
  }
}
