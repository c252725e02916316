package dev.sieve.scalar.corrected;

import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Spells IS [NOT] DISTINCT FROM with {@code =}, where Calcite's own operator compares boxes. */
public final class DistinctTests {
  private DistinctTests() {}

  /** Each operand occurs twice, and one block of generated code computes it once. */
  public static RexNode withEquals(RexBuilder rex, RexCall test) {
    RexNode a = test.operands.get(0);
    RexNode b = test.operands.get(1);
    RexNode bothNull =
        rex.makeCall(
            SqlStdOperatorTable.AND,
            rex.makeCall(SqlStdOperatorTable.IS_NULL, a),
            rex.makeCall(SqlStdOperatorTable.IS_NULL, b));
    return rex.makeCall(
        test.isA(SqlKind.IS_DISTINCT_FROM)
            ? SqlStdOperatorTable.IS_NOT_TRUE
            : SqlStdOperatorTable.IS_TRUE,
        rex.makeCall(
            SqlStdOperatorTable.OR, rex.makeCall(SqlStdOperatorTable.EQUALS, a, b), bothNull));
  }
}
