package dev.sieve.scalar;

import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A condition {@code a = b} between two columns whose types make it exact, so that what holds for
 * one holds for the other. An equality of a BIGINT and a DOUBLE is not one: two different integers
 * can equal the same DOUBLE.
 */
public record ColumnEquality(RexInputRef first, RexInputRef second) {
  public static @Nullable ColumnEquality of(RexNode condition) {
    if (condition instanceof RexCall call
        && call.isA(SqlKind.EQUALS)
        && CastEffect.bareKey(call.operands.get(0)) instanceof RexInputRef first
        && CastEffect.bareKey(call.operands.get(1)) instanceof RexInputRef second
        && first.getIndex() != second.getIndex()
        && compareExactly(first.getType(), second.getType())) {
      return new ColumnEquality(first, second);
    }
    return null;
  }

  /**
   * Whether every database compares the columns as Calcite does. That is not so for text, which has
   * collations, nor for times, which have precisions.
   */
  public boolean isPortable() {
    return SqlTypeUtil.isExactNumeric(first.getType()) || SqlTypeUtil.isDate(first.getType());
  }

  /** The condition, with the cast that integers of two widths need. */
  public RexNode toCondition(RexBuilder rex) {
    if (first.getType().getSqlTypeName() == second.getType().getSqlTypeName()) {
      return rex.makeCall(SqlStdOperatorTable.EQUALS, first, second);
    }
    // A Java type has no precision, so the width is read from the name.
    RelDataType wider =
        (first.getType().getSqlTypeName().compareTo(second.getType().getSqlTypeName()) > 0
                ? first
                : second)
            .getType();
    return rex.makeCall(
        SqlStdOperatorTable.EQUALS, widen(rex, first, wider), widen(rex, second, wider));
  }

  private static RexNode widen(RexBuilder rex, RexNode column, RelDataType type) {
    RelDataType own = column.getType();
    return own.getSqlTypeName() == type.getSqlTypeName()
        ? column
        : rex.makeCast(
            rex.getTypeFactory()
                .createTypeWithNullability(
                    rex.getTypeFactory().createSqlType(type.getSqlTypeName()), own.isNullable()),
            column);
  }

  private static boolean compareExactly(RelDataType a, RelDataType b) {
    return switch (a.getSqlTypeName()) {
      case DECIMAL, TIME, TIMESTAMP ->
          SqlTypeUtil.equalSansNullability(a, b) && KeyTypes.areAlike(a, b);
      case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, BOOLEAN, CHAR, VARCHAR ->
          KeyTypes.areAlike(a, b) && Objects.equals(a.getCollation(), b.getCollation());
      default -> false;
    };
  }
}
