package dev.sieve.runtime.join;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Stage;
import java.util.function.Supplier;

/** Streams one input of a join past a finished build, through the probe that suits the join. */
record Probes(HashJoinOperator join, Context context) {
  /** The right rows whose key could be among those of the left. */
  Flow sift(KeyBuild keys, Side right, NodeStats stats) {
    if (keys.isEmpty()) {
      return nothing();
    }
    Flow flow = right.stream();
    prefilterAtScan(keys.index(), flow, right);
    return flow.then(Stage.of(() -> keys.sift(stats)));
  }

  /** The output of a semi, anti or mark join against the keys of its right input. */
  Flow ofKeys(KeyBuild keys, Side left, NodeStats stats) {
    if (keys.rejectsEveryRow()) {
      left.close();
      return nothing();
    }
    Flow flow = left.stream();
    prefilterAtScan(keys.index(), flow, left);
    return verdicts(flow, () -> keys.membership(stats));
  }

  /** The output of any join against the rows of its other input. */
  Flow ofRows(RowBuild rows, Residual residual, Side probe) {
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
