package dev.sieve.list;

import dev.sieve.codegen.ExpressionTraits;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Makes an AND or an OR that has a list in it stop at the first operand that settles it, where a
 * later one may fail. Calcite's generated code evaluates the operands of both before it combines
 * them, but not the branches of a CASE.
 */
public final class Guards extends RexShuttle {
  private final RexBuilder rex;

  public Guards(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode node = super.visitCall(original);
    boolean or = node.isA(SqlKind.OR);
    if (!(or || node.isA(SqlKind.AND)) || !ListOperator.isIn(node)) {
      return node;
    }
    List<RexNode> operands = ((RexCall) node).getOperands();
    int guards = operands.size() - 1;
    while (guards > 0 && ExpressionTraits.cannotFail(operands.get(guards))) {
      guards--;
    }
    List<RexNode> branches = new ArrayList<>();
    for (RexNode guard : operands.subList(0, guards)) {
      // A guard is evaluated again if it does not settle the result.
      if (RexUtil.isDeterministic(guard)) {
        branches.add(
            rex.makeCall(or ? SqlStdOperatorTable.IS_TRUE : SqlStdOperatorTable.IS_FALSE, guard));
        branches.add(rex.makeLiteral(or));
      }
    }
    branches.add(node);
    return branches.size() == 1
        ? node
        : rex.makeCall(node.getType(), SqlStdOperatorTable.CASE, branches);
  }
}
