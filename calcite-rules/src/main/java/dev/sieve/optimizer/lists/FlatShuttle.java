package dev.sieve.optimizer.lists;

import java.util.ArrayList;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Rewrites expressions without leaving an OR in an OR, or an AND in an AND, which filters refuse.
 */
class FlatShuttle extends RexShuttle {
  @Override
  public RexNode visitCall(RexCall original) {
    RexCall call = (RexCall) super.visitCall(original);
    return !(call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) || RexUtil.isFlat(call)
        ? call
        : call.clone(
            call.getType(),
            new ArrayList<>(RexUtil.flatten(call.getOperands(), call.getOperator())));
  }
}
