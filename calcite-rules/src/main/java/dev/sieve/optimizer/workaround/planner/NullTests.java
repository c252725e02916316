package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Scalars;
import dev.sieve.scalar.RuntimeCall;
import java.util.List;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSimplify;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Turns {@code (a < b) IS NULL} into {@code a IS NULL OR b IS NULL}.
 *
 * <p>The fault: if an operand later becomes a CASE, as SUM does, Calcite moves the comparison into
 * it and then fails an assertion on its type.
 */
final class NullTests extends DeepShuttle {

  private final RexBuilder rex;

  NullTests(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if ((call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL))
        && call.operands.get(0) instanceof RexCall tested
        && (tested.isA(Scalars.NULL_ON_NULL) || isStrictList(tested))
        && tested.operands.stream().noneMatch(operand -> operand.getType().isStruct())) {
      List<RexNode> tests =
          tested.operands.stream().map(o -> rex.makeCall(call.op, o).accept(this)).toList();
      return call.isA(SqlKind.IS_NULL)
          ? RexUtil.composeDisjunction(rex, tests)
          : RexUtil.composeConjunction(rex, tests);
    }
    if ((call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL))
        && call.operands.get(0) instanceof RexCall tested
        && Strong.policy(tested) == Strong.Policy.NOT_NULL
        && SqlTypeUtil.isBoolean(tested.getType())) {
      // Calcite fails the same assertion on IS TRUE and its kin, once it has simplified them.
      return rex.makeLiteral(call.isA(SqlKind.IS_NOT_NULL));
    }
    if (call.isA(Scalars.NULL_ON_NULL) && call.operands.stream().anyMatch(this::isAlwaysNull)) {
      // Calcite's metadata refuses a predicate that compares with NULL.
      return rex.makeNullLiteral(call.getType());
    }
    for (int i = 0; call.isA(SqlKind.IS_NOT_DISTINCT_FROM) && i < 2; i++) {
      if (isAlwaysNull(call.operands.get(i)) && !call.operands.get(1 - i).getType().isStruct()) {
        return rex.makeCall(SqlStdOperatorTable.IS_NULL, call.operands.get(1 - i)).accept(this);
      }
    }
    return RexUtil.flatten(rex, super.visitCall(call));
  }

  /** Calcite fails the same assertion on a list whose key it simplifies to NOT NULL. */
  private static boolean isStrictList(RexCall call) {
    return call.getOperator() instanceof RuntimeCall && Strong.policy(call) == Strong.Policy.ANY;
  }

  private boolean isAlwaysNull(RexNode value) {
    return RexUtil.isNullLiteral(
        value instanceof RexCall && hasNullLiteral(value) && !Scalars.hasSubQuery(value)
            ? new RexSimplify(rex, RelOptPredicateList.EMPTY, RexUtil.EXECUTOR).simplify(value)
            : value,
        true);
  }

  private static boolean hasNullLiteral(RexNode node) {
    return RexLiteral.isNullLiteral(node)
        || (node instanceof RexCall call
            && call.operands.stream().anyMatch(NullTests::hasNullLiteral));
  }
}
