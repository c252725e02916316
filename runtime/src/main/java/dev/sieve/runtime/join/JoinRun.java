package dev.sieve.runtime.join;

import dev.sieve.runtime.NodeStats;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.batch.Truth;
import dev.sieve.runtime.flow.Condition;
import dev.sieve.runtime.flow.Context;
import dev.sieve.runtime.flow.Flow;
import dev.sieve.runtime.flow.Selector;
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
    boolean buildLeft =
        side == BuildSide.SMALLER ? SideRace.leftIsSmaller(left, right, context) : !leftStreams;
    stats.record(NodeStats.Choice.BUILD_SIDE, buildLeft ? "left" : "right");

    if (!buildLeft) {
      return needsOnlyKeys() ? probeKeys(right, left) : probeRows(right, left);
    }
    if (join.keepOrder() && join.type().makesPairs()) {
      return probeRows(narrow(right, left), left);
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

  /** Drops the right rows whose key no left row has, which leaves fewer to build. */
  private Side narrow(Side right, Side left) {
    KeyBuild keys = new KeyBuild(join.keys(), true, context, stats);
    resources.add(keys);
    keys.addAll(left.readAll().replay());
    Flow matching =
        keys.isEmpty()
            ? nothing()
            : right.stream().then(Stage.of(() -> new Selector(keys.evaluator(), Truth.TRUE)));
    JoinInput input = join.right();
    return side(new JoinInput(unused -> matching, input.width(), input.used()), false, context);
  }

  private Flow probeKeys(Side build, Side probe) {
    KeyBuild keys = new KeyBuild(join.keys(), false, context, stats);
    resources.add(keys);
    keys.addUntilDecided(build.stream(), join.type());
    build.close();
    if (keys.rejectsEveryRow(join.type())) {
      probe.close();
      return nothing();
    }
    Flow flow = probe.stream();
    prefilterAtScan(keys.index(), flow, probe);
    return verdicts(flow, keys::evaluator);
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
