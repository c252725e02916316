package dev.sieve.optimizer.workaround;

import com.google.common.collect.Streams;
import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Scalars;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/**
 * Compares ROW values field by field.
 *
 * <pre>
 * r = s      becomes      r.a = s.a AND r.b = s.b
 * r &lt;= s     becomes      r.a &lt; s.a OR r.a = s.a AND r.b &lt;= s.b
 * </pre>
 *
 * <p>The fault: unless both are written out as constructors, Calcite compares the Java arrays that
 * hold them, so that a row equals only itself. It orders rows as a sort would, with NULL as a
 * value. And it takes rows for distinct only if they differ in every field.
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
    } else if (call.isA(SqlKind.BINARY_COMPARISON)
        && call.operands.stream().allMatch(operand -> operand.getType().isStruct())) {
      return compare(call.op, call.operands.get(0), call.operands.get(1));
    }
    return call.equals(original) ? original : RexUtil.flatten(rex, call);
  }

  /** Compares two values, which may be rows. */
  public RexNode compare(SqlOperator operator, RexNode left, RexNode right) {
    if (!left.getType().isStruct() || !right.getType().isStruct()) {
      return Scalars.compare(rex, operator, left, right);
    }
    return switch (operator.kind) {
      case NOT_EQUALS -> not(compare(SqlStdOperatorTable.EQUALS, left, right));
      case IS_DISTINCT_FROM -> not(compare(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, left, right));
      case IS_NOT_DISTINCT_FROM ->
          Scalars.and(
              rex,
              List.of(
                  rex.makeCall(SqlStdOperatorTable.EQUALS, isNull(left), isNull(right)),
                  compare(operator, fields(left), fields(right))));
      default -> compare(operator, fields(left), fields(right));
    };
  }

  /** Compares two rows, given as their fields. One field is compared as the value that it is. */
  public RexNode compare(SqlOperator operator, List<RexNode> left, List<RexNode> right) {
    if (left.size() == 1) {
      return compare(operator, left.get(0), right.get(0));
    } else if (operator.kind == SqlKind.NOT_EQUALS) {
      return not(compare(SqlStdOperatorTable.EQUALS, left, right));
    } else if (!operator.kind.belongsTo(SqlKind.ORDER_COMPARISON)) {
      return Scalars.and(
          rex,
          Streams.zip(left.stream(), right.stream(), (l, r) -> compare(operator, l, r)).toList());
    }
    SqlOperator strict =
        operator.kind == SqlKind.LESS_THAN || operator.kind == SqlKind.LESS_THAN_OR_EQUAL
            ? SqlStdOperatorTable.LESS_THAN
            : SqlStdOperatorTable.GREATER_THAN;
    RexNode decided = compare(strict, left.get(0), right.get(0));
    RexNode tied = compare(SqlStdOperatorTable.EQUALS, left.get(0), right.get(0));
    RexNode rest = compare(operator, Util.skip(left), Util.skip(right));
    RexNode either =
        RexUtil.composeDisjunction(rex, List.of(decided, Scalars.and(rex, List.of(tied, rest))));
    return FloatOrder.hide(rex, Scalars.and(rex, List.of(either)));
  }

  private List<RexNode> fields(RexNode value) {
    if (value.isA(SqlKind.ROW)) {
      return ((RexCall) value).operands;
    } else if (value.isA(SqlKind.CAST) && ((RexCall) value).operands.get(0).getType().isStruct()) {
      return Streams.zip(
              fields(((RexCall) value).operands.get(0)).stream(),
              value.getType().getFieldList().stream(),
              (field, target) -> rex.ensureType(target.getType(), field, true))
          .toList();
    }
    return IntStream.range(0, value.getType().getFieldCount())
        .mapToObj(i -> rex.makeFieldAccess(value, i))
        .toList();
  }

  private RexNode not(RexNode condition) {
    return rex.makeCall(SqlStdOperatorTable.NOT, condition);
  }

  private RexNode isNull(RexNode row) {
    if (row.isA(SqlKind.CAST)) {
      return isNull(((RexCall) row).operands.get(0));
    }
    return row.isA(SqlKind.ROW)
        ? rex.makeLiteral(false)
        : rex.makeCall(SqlStdOperatorTable.IS_NULL, row);
  }
}
