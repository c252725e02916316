package dev.sieve.optimizer.workaround;

import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Moves a cast to NOT NULL from the branches of a CASE to its result. Calcite makes such a cast for
 * {@code COALESCE(x, y)}, and its simplifier may then drop the test that guards it, so that a NULL
 * reads as zero.
 */
public final class CaseBranches extends DeepShuttle {
  private final RexBuilder rex;

  private CaseBranches(RexBuilder rex) {
    this.rex = rex;
  }

  /**
   * Returns the plan with such casts moved, and its {@link FalseTests} respelt. It is the same plan
   * if it has neither.
   */
  public static RelNode mend(RelNode plan) {
    RexBuilder rex = Nodes.rex(plan);
    return new FalseTests(rex, plan).applyToTree(new CaseBranches(rex).applyToTree(plan));
  }

  /** Whether an expression has such a cast. */
  public static boolean needsMending(RexBuilder rex, RexNode expression) {
    return !expression.accept(new CaseBranches(rex)).equals(expression);
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    if (!(visited instanceof RexCall call) || !call.isA(SqlKind.CASE)) {
      return visited;
    }
    List<RexNode> operands = new ArrayList<>(call.operands);
    for (int i = 0; i < operands.size(); i++) {
      if (!RexUtil.isCasePredicate(call, i)) {
        operands.set(i, keepNulls(operands.get(i)));
      }
    }
    return operands.equals(call.operands)
        ? call
        : Scalars.fit(rex, call.clone(nullable(call), operands), call.getType());
  }

  private RexNode keepNulls(RexNode value) {
    if (value instanceof RexCall cast && cast.isA(SqlKind.CAST) && cast.operands.size() == 1) {
      RexNode operand = keepNulls(cast.operands.get(0));
      if (operand.getType().isNullable()) {
        return RexUtil.removeNullabilityCast(
            rex.getTypeFactory(), cast.clone(nullable(cast), List.of(operand)));
      }
    }
    return value;
  }

  private RelDataType nullable(RexNode value) {
    return rex.getTypeFactory().createTypeWithNullability(value.getType(), true);
  }
}
