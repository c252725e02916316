package dev.sieve.remote.sql;

import dev.sieve.scalar.CastEffect;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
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
final class Casts {
  private Casts() {}

  /** The expression without outer casts that Calcite adds to change no value. */
  static RexNode withoutIdle(RexNode node) {
    RexNode operand = operandOf(node);
    boolean idle =
        operand != null
            && (node.getType().getSqlTypeName() == SqlTypeName.ANY
                || SqlTypeUtil.equalSansNullability(operand.getType(), node.getType())
                || (SqlTypeUtil.isDecimal(operand.getType()) && hasAnyScale(node.getType()))
                || (!SqlTypeUtil.isNumeric(node.getType())
                    && operand.getType().getSqlTypeName() != SqlTypeName.CHAR
                    && widens(operand.getType(), node.getType())));
    return operand != null && idle ? withoutIdle(operand) : node;
  }

  /** The expression without outer casts to a wider type, which a comparison does not need. */
  static RexNode withoutWidening(RexNode node) {
    RexNode bare = withoutIdle(node);
    RexNode operand = operandOf(bare);
    return operand != null && widens(operand.getType(), bare.getType())
        ? withoutWidening(operand)
        : bare;
  }

  static boolean hasAnyScale(RelDataType type) {
    return SqlTypeUtil.isDecimal(type) && RelDataTypeFactoryImpl.isJavaType(type);
  }

  private static @Nullable RexNode operandOf(RexNode node) {
    return node instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && cast.operands.size() == 1
            && !(cast.operands.get(0) instanceof RexDynamicParam)
        ? cast.operands.get(0)
        : null;
  }

  /**
   * A database's own values have no more digits than their type says, and it pads a CHAR itself.
   */
  static boolean widens(RelDataType from, RelDataType to) {
    CastEffect effect = CastEffect.of(from, to);
    return effect.keepsValues()
        || (SqlTypeUtil.isExactNumeric(from) && hasAnyScale(to))
        || (effect == CastEffect.CHANGES
            && from.getSqlTypeName() == to.getSqlTypeName()
            && (SqlTypeUtil.isDecimal(to) || to.getSqlTypeName() == SqlTypeName.CHAR)
            && to.getPrecision() >= from.getPrecision());
  }
}
