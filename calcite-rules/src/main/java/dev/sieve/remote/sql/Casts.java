package dev.sieve.remote.sql;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Tells the casts that a database need not be sent. Calcite's type of a remote column is only an
 * approximation, so a cast that changes nothing by that type may round a timestamp, overflow a wide
 * decimal, drop a collation or hide an index.
 */
public final class Casts {
  private Casts() {}

  /** The expression without outer casts that Calcite adds to change no value. */
  static RexNode withoutIdle(RexNode node) {
    RexNode operand = operandOf(node);
    boolean idle =
        operand != null
            && (node.getType().getSqlTypeName() == SqlTypeName.ANY
                || SqlTypeUtil.equalSansNullability(operand.getType(), node.getType())
                || (SqlTypeUtil.isBinary(node.getType())
                    && widens(operand.getType(), node.getType())));
    return operand != null && idle ? withoutIdle(operand) : node;
  }

  /** The expression without outer casts to a wider type, which a comparison does not need. */
  public static RexNode withoutWidening(RexNode node) {
    RexNode bare = withoutIdle(node);
    RexNode operand = operandOf(bare);
    return operand != null && widens(operand.getType(), bare.getType())
        ? withoutWidening(operand)
        : bare;
  }

  private static @Nullable RexNode operandOf(RexNode node) {
    return node instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && cast.operands.size() == 1
            && !(cast.operands.get(0) instanceof RexDynamicParam)
        ? cast.operands.get(0)
        : null;
  }

  private static boolean widens(RelDataType from, RelDataType to) {
    if (SqlTypeUtil.isExactNumeric(from) && SqlTypeUtil.isExactNumeric(to)) {
      return to.getScale() >= from.getScale()
          && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale()
          && (SqlTypeUtil.isDecimal(to) || !SqlTypeUtil.isDecimal(from));
    }
    boolean alike =
        from.getSqlTypeName() == to.getSqlTypeName()
            || (SqlTypeUtil.isCharacter(from) && to.getSqlTypeName() == SqlTypeName.VARCHAR)
            || (SqlTypeUtil.isBinary(from) && to.getSqlTypeName() == SqlTypeName.VARBINARY);
    return alike
        && (SqlTypeUtil.isCharacter(from)
            || SqlTypeUtil.isDatetime(from)
            || to.getSqlTypeName() == SqlTypeName.VARBINARY)
        && SqlTypeUtil.comparePrecision(to.getPrecision(), from.getPrecision()) >= 0;
  }
}
