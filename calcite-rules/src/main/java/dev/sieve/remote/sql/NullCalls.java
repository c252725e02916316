package dev.sieve.remote.sql;

import java.util.stream.IntStream;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Finds the calls that NULL literals alone make NULL. A database cannot tell their type: to
 * PostgreSQL a CASE of NULLs is text, and {@code NULL + NULL} is ambiguous.
 */
final class NullCalls {
  private NullCalls() {}

  static boolean isNull(RexNode node) {
    if (!(node instanceof RexCall call)
        || call.operands.isEmpty()
        || node instanceof RexSubQuery
        || node instanceof RexOver) {
      return RexLiteral.isNullLiteral(node);
    } else if (call.isA(SqlKind.CASE)) {
      return IntStream.range(0, call.operands.size())
          .allMatch(i -> RexUtil.isCasePredicate(call, i) || isNull(call.operands.get(i)));
    }
    return (call.isA(SqlKind.COALESCE) || Strong.policy(call) == Strong.Policy.ANY)
        && call.operands.stream().allMatch(NullCalls::isNull);
  }
}
