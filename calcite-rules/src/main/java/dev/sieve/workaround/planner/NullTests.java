package dev.sieve.workaround.planner;

import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Scalars;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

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
        && tested.isA(Scalars.NULL_ON_NULL)
        && tested.operands.stream().noneMatch(operand -> operand.getType().isStruct())) {
      List<RexNode> tests =
          tested.operands.stream().map(o -> rex.makeCall(call.op, o).accept(this)).toList();
      return call.isA(SqlKind.IS_NULL)
          ? RexUtil.composeDisjunction(rex, tests)
          : RexUtil.composeConjunction(rex, tests);
    }
    return RexUtil.flatten(rex, super.visitCall(call));
  }
}
