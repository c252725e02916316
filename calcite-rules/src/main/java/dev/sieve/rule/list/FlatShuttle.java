package dev.sieve.rule.list;

import java.util.ArrayList;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;

/**
 * Rewrites expressions without leaving an OR in an OR, or an AND in an AND, which filters refuse.
 */
abstract class FlatShuttle extends RexShuttle {
  @Override
  public RexNode visitCall(RexCall original) {
    RexCall call = (RexCall) super.visitCall(original);
    return call.equals(original)
        ? call
        : call.clone(
            call.getType(),
            new ArrayList<>(RexUtil.flatten(call.getOperands(), call.getOperator())));
  }
}
