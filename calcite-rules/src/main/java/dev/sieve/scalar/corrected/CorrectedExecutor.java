package dev.sieve.scalar.corrected;

import dev.sieve.scalar.LiteralArithmetic;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Folds constants by the functions that would run, and not by Calcite's faulty ones. */
public record CorrectedExecutor(RexExecutor stock) implements RexExecutor {
  /** Puts one in front of the executor that a cluster's planner has now. */
  public static void useIn(RelOptCluster cluster) {
    RexExecutor given = cluster.getPlanner().getExecutor();
    if (!(given instanceof CorrectedExecutor)) {
      cluster
          .getPlanner()
          .setExecutor(new CorrectedExecutor(Objects.requireNonNullElse(given, RexUtil.EXECUTOR)));
    }
  }

  /** A constant that fails stays corrected, so that no other executor gives it a wrong value. */
  @Override
  public void reduce(RexBuilder rex, List<RexNode> constants, List<RexNode> values) {
    RexNode value = constants.size() == 1 ? plainCast(rex, constants.get(0)) : null;
    if (value != null) {
      values.add(value);

    } else {
      stock.reduce(rex, new Corrections(rex).visitList(constants), values);
    }
  }

  /** Calcite would compile a class for each cast in a long VALUES. */
  private static @Nullable RexNode plainCast(RexBuilder rex, RexNode constant) {
    return constant instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && cast.operands.size() == 1
            && cast.operands.get(0) instanceof RexLiteral
            && !cast.getType().isNullable()
        ? LiteralArithmetic.evaluate(rex, cast)
        : null;
  }
}
