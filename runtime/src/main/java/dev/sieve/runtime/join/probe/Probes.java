package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.set.KeyBitmap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Streams one input of a join past a finished build, through the probe that suits the join. */
public final class Probes {
  private final JoinType type;
  private final @Nullable Residual residual;
  private final int leftWidth;
  private final int rightWidth;
  private final Context context;
  private final NodeStats stats;
  private @Nullable Supplier<Condition.Evaluator> evaluators;

  /** The widths are those that the inputs have in the output. */
  public Probes(
      JoinType type,
      @Nullable Residual residual,
      int leftWidth,
      int rightWidth,
      Context context,
      NodeStats stats) {
    this.type = type;
    this.residual = residual;
    this.leftWidth = leftWidth;
    this.rightWidth = rightWidth;
    this.context = context;
    this.stats = stats;
  }

  /**
   * The output of a semi, anti or mark join against the keys of its right input.
   *
   * @param bitmap gives an exact bitmap of the only key, while there is one
   */
  public Flow ofKeys(KeyBuild keys, Supplier<@Nullable KeyBitmap> bitmap, Flow left) {
    Supplier<Stage.Step> steps =
        () -> Verdict.step(type, keys.membership(bitmap, stats), leftWidth);
    return left.then(type == JoinType.MARK ? Stage.of(steps) : Stage.filter(steps));
  }

  /** The output of any join against the rows of its other input. */
  public Flow ofRows(RowBuild build, Flow probe) {
    if (type.makesPairs()) {
      return pairs(
          build, probe, type.keepsUnmatched(!build.isLeft()), type.keepsUnmatched(build.isLeft()));
    }
    boolean threeValued = type == JoinType.MARK;
    Supplier<@Nullable ResidualTester> testers = testers(build);
    if (!build.isLeft()) {
      return safe(probe)
          .then(
              stage(
                  () ->
                      Verdict.step(
                          type,
                          new FirstMatchProbe(
                              new Candidates(build, stats), testers.get(), threeValued),
                          leftWidth)));
    }
    BuildMarks marks = new BuildMarks(build, testers, threeValued, stats);
    safe(probe).drainInto(marks);
    return Flow.of(context, build.rows().replay(), () -> {})
        .then(Stage.of(() -> Verdict.step(type, marks.newReader(), leftWidth)));
  }

  /** The pairs that match, and of each side the rows without a match, if it keeps them. */
  public Flow pairs(RowBuild build, Flow probe, boolean keepProbe, boolean keepBuild) {
    byte[] matched = keepBuild ? build.newRowFlags() : null;
    PairOutput output = new PairOutput(build, leftWidth, rightWidth, keepProbe, matched);
    Supplier<@Nullable ResidualTester> testers = testers(build);
    Flow flow =
        safe(probe)
            .then(
                input -> {
                  Candidates candidates = new Candidates(build, stats);
                  return candidates.isUnique()
                      ? stage(() -> new UniqueProbe(candidates, testers.get(), output)).apply(input)
                      : new PairProbe(input, candidates, testers.get(), output, context);
                });
    return matched == null
        ? flow
        : new Flow(
            context,
            Source.of(
                flow.andThen(new UnmatchedRows(output, matched, context)), flow, flow::readAhead));
  }

  /** Only the build rows that have no match, as an outer join outputs them. */
  public Flow unmatched(RowBuild build, Flow probe) {
    byte[] matched =
        safe(probe).drainInto(new BuildMarks(build, testers(build), false, NodeStats.OFF));
    return Flow.of(
        context,
        new UnmatchedRows(
            new PairOutput(build, leftWidth, rightWidth, false, null), matched, context),
        () -> {});
  }

  /** Drops the rows whose keys no build row has. */
  public Stage sift(RowBuild build) {
    return Stage.of(
        () ->
            Verdict.unlessFalse(
                new FirstMatchProbe(new Candidates(build, NodeStats.OFF), null, false)));
  }

  /** Only a residual can fail on a row. */
  private Stage stage(Supplier<Stage.Step> steps) {
    return residual == null ? Stage.of(steps) : Stage.inRowOrder(steps);
  }

  private Flow safe(Flow probe) {
    return residual == null || residual.condition().threadSafe() ? probe : probe.serial();
  }

  private Supplier<@Nullable ResidualTester> testers(RowBuild build) {
    Residual rest = residual;
    if (rest == null) {
      return () -> null;
    }
    if (evaluators == null) {
      evaluators = rest.condition().open(context);
    }
    Supplier<Condition.Evaluator> opened = evaluators;
    return () -> new ResidualTester(rest, opened.get(), build, type == JoinType.MARK, context);
  }
}
