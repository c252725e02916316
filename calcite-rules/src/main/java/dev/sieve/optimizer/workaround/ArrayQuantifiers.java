package dev.sieve.optimizer.workaround;

import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Scalars;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Keeps a NULL from the left of SOME or ALL over an array.
 *
 * <p>The fault: Calcite's code for {@code x < ALL (array)} fails on a NULL {@code x}.
 *
 * <pre>
 * CASE WHEN x IS NOT NULL THEN x &lt; ALL (array) WHEN CARDINALITY(array) = 0 THEN TRUE END
 * </pre>
 */
final class ArrayQuantifiers extends DeepShuttle {
  private final RexBuilder rex;

  ArrayQuantifiers(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    if (!(visited instanceof RexCall call)
        || !(call.op instanceof SqlQuantifyOperator)
        || !call.operands.get(0).getType().isNullable()) {
      return visited;
    }
    RexNode value = call.operands.get(0);
    RexNode array = call.operands.get(1);
    RexNode size = rex.makeCall(SqlStdOperatorTable.CARDINALITY, array);
    return rex.makeCall(
        call.getType(),
        SqlStdOperatorTable.CASE,
        List.of(
            rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, value),
            call.clone(call.getType(), List.of(rex.makeNotNull(value), array)),
            rex.makeCall(SqlStdOperatorTable.EQUALS, size, Scalars.integer(rex, 0)),
            rex.makeLiteral(call.isA(SqlKind.ALL)),
            rex.makeNullLiteral(call.getType())));
  }
}
