package dev.sieve.optimizer.workaround;

import dev.sieve.logical.DeepShuttle;
import dev.sieve.scalar.InternalFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code CAST(SAME(x))} back into {@code SAFE_CAST(SAME(x))}. SAME marks the operand of a
 * SAFE_CAST.
 *
 * <p>The fault: under checked arithmetic Calcite casts that operand if it is a DECIMAL, and then
 * merges both casts into one that can fail.
 */
final class CheckedSafeCasts extends DeepShuttle {
  private final RexBuilder rex;

  CheckedSafeCasts(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    RexNode marked = isCast(call) ? markedOperand(call) : null;
    if (marked != null) {
      List<RexNode> operands = new ArrayList<>(call.operands);
      operands.set(0, marked.accept(this));
      return call.isA(SqlKind.SAFE_CAST) && operands.equals(call.operands)
          ? call
          : rex.makeCall(call.getType(), SqlLibraryOperators.SAFE_CAST, operands);
    }
    return super.visitCall(call);
  }

  private static @Nullable RexNode markedOperand(RexCall cast) {
    RexNode operand = cast.operands.get(0);
    if (operand instanceof RexCall check
        && check.isA(SqlKind.CAST)
        && check.getType().equals(check.operands.get(0).getType())) {
      operand = check.operands.get(0);
    }
    return operand instanceof RexCall call && call.op.equals(InternalFunction.SAFE_OPERAND)
        ? operand
        : null;
  }

  private static boolean isCast(RexCall call) {
    return call.isA(SqlKind.CAST) || call.isA(SqlKind.SAFE_CAST);
  }
}
