package dev.sieve.scalar;

import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSimplify;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Replaces a division that has a NULL operand by NULL.
 *
 * <p>The fault: Calcite takes such a quotient for a literal when it asks whether a product of it is
 * sorted, and fails.
 */
public final class NullQuotients {
  private NullQuotients() {}

  public static RexNode fold(RexBuilder rex, RexNode node) {
    return node instanceof RexCall call
            && (call.isA(SqlKind.DIVIDE) || call.isA(SqlKind.CHECKED_DIVIDE))
            && call.getType().isNullable()
            && call.operands.stream().anyMatch(operand -> isNull(rex, operand))
        ? rex.makeNullLiteral(call.getType())
        : node;
  }

  private static boolean isNull(RexBuilder rex, RexNode operand) {
    // NULLIF(0, 0) arrives as a CASE.
    RexNode value =
        operand.isA(SqlKind.CASE) && RexUtil.isConstant(operand)
            ? new RexSimplify(rex, RelOptPredicateList.EMPTY, RexUtil.EXECUTOR).simplify(operand)
            : operand;
    return Strong.isNull(value, ImmutableBitSet.of());
  }
}
