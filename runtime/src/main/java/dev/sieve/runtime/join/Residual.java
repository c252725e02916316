package dev.sieve.runtime.join;

import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import org.jspecify.annotations.Nullable;

/**
 * The part of a join's condition that the keys do not cover.
 *
 * @param threeValued whether UNKNOWN is told from FALSE and TRUE, as only a mark join does
 */
record Residual(
    RowExpression.@Nullable Bound code,
    boolean threadSafe,
    boolean buildIsLeft,
    boolean threeValued,
    Execution execution) {

  static Residual of(HashJoinOperator join, boolean buildIsLeft, Context context) {
    RowExpression residual = join.residual();
    return new Residual(
        residual == null ? null : residual.open(context),
        residual == null || residual.threadSafe(),
        buildIsLeft,
        join.type() == JoinType.MARK,
        context.execution());
  }

  boolean isAbsent() {
    return code == null;
  }

  /** The best that a pair can be whose keys amount to {@code keyTruth}. */
  byte bestCase(byte keyTruth) {
    return threeValued ? keyTruth : Truth.TRUE;
  }

  /** Starts the tests of one stream against the columns of a build. */
  Tester newTester(Column[] build) {
    return new Tester(build);
  }

  /** Tests pairs, and keeps an eye on the stop signal, since one batch may make any number. */
  final class Tester {
    private static final int TESTS_PER_CHECK = 64;

    private final Column[] build;
    private int tests;

    private Tester(Column[] build) {
      this.build = build;
    }

    byte test(Column[] probe, int probeRow, int buildRow) {
      if (code == null) {
        return Truth.TRUE;
      }
      if (++tests % TESTS_PER_CHECK == 0) {
        execution.checkStop();
      }
      byte truth =
          Truth.of(
              buildIsLeft
                  ? code.apply(build, buildRow, probe, probeRow)
                  : code.apply(probe, probeRow, build, buildRow));
      return threeValued || truth == Truth.TRUE ? truth : Truth.FALSE;
    }
  }
}
