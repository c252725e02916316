package dev.sieve.workaround;

import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Compares ROW values field by field: {@code r = s} becomes {@code r.a = s.a AND r.b = s.b}.
 *
 * <p>The fault: unless both are written out as constructors, Calcite compares the Java arrays that
 * hold them, so that a row equals only itself.
 */
public final class RowComparisons extends DeepShuttle {
  private final RexBuilder rex;

  public RowComparisons(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    if (!(visited instanceof RexCall call)) {
      return visited;
    } else if (!isRowComparison(call)) {
      return call.equals(original) ? original : RexUtil.flatten(rex, call);
    }
    RexNode left = call.operands.get(0);
    RexNode right = call.operands.get(1);
    boolean nullSafe = call.isA(SqlKind.IS_DISTINCT_FROM) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM);
    SqlOperator same =
        nullSafe ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM : SqlStdOperatorTable.EQUALS;
    List<RexNode> tests = new ArrayList<>();
    if (nullSafe) {
      tests.add(rex.makeCall(SqlStdOperatorTable.EQUALS, isNull(left), isNull(right)));
    }
    for (int i = 0; i < left.getType().getFieldCount(); i++) {
      tests.add(Scalars.compare(rex, same, field(left, i), field(right, i)).accept(this));
    }
    RexNode equal = Scalars.and(rex, tests);
    return call.op.equals(same) ? equal : rex.makeCall(SqlStdOperatorTable.NOT, equal);
  }

  private static boolean isRowComparison(RexCall call) {
    return (call.isA(SqlKind.BINARY_EQUALITY)
            || call.isA(SqlKind.IS_DISTINCT_FROM)
            || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        && call.operands.stream().allMatch(operand -> operand.getType().isStruct())
        && RexUtil.isDeterministic(call);
  }

  private RexNode field(RexNode row, int index) {
    return row.isA(SqlKind.ROW)
        ? ((RexCall) row).operands.get(index)
        : rex.makeFieldAccess(row, index);
  }

  private RexNode isNull(RexNode row) {
    return rex.makeCall(SqlStdOperatorTable.IS_NULL, row);
  }
}
