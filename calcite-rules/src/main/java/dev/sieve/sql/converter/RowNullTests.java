package dev.sieve.sql.converter;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.jdbc.JavaRecordType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Tests each field of a stored ROW for NULL, as those of {@code (a, b) IS NULL} are tested.
 *
 * <p>The fault: Calcite tests only whether there is a row. That stays right for an object of a
 * host's class, which is no ROW.
 */
public final class RowNullTests {
  private RowNullTests() {}

  /** Mends a converted IS NULL or IS NOT NULL. */
  public static RexNode mend(RexBuilder rex, SqlOperator test, RexNode row) {
    if (row instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
      return mend(rex, test, cast.operands.get(0));
    } else if (row instanceof RexCall choice && choice.isA(SqlKind.CASE)) {
      // Calcite cannot read a field of a CASE.
      List<RexNode> operands = new ArrayList<>();
      for (RexNode operand : choice.operands) {
        operands.add(
            RexUtil.isCasePredicate(choice, operands.size()) ? operand : mend(rex, test, operand));
      }
      return rex.makeCall(SqlStdOperatorTable.CASE, operands);
    } else if (RexUtil.isNull(row)) {
      return rex.makeLiteral(test.kind == SqlKind.IS_NULL);
    }
    List<RexNode> fields = new ArrayList<>();
    for (int i = 0; i < row.getType().getFieldCount(); i++) {
      RexNode field =
          row.isA(SqlKind.ROW) ? ((RexCall) row).operands.get(i) : rex.makeFieldAccess(row, i);
      fields.add(rex.makeCall(test, field));
    }
    RexNode all = RexUtil.composeConjunction(rex, fields);
    if (!row.getType().isNullable() || row.isA(SqlKind.ROW)) {
      return all;
    }
    return rex.makeCall(
        test.kind == SqlKind.IS_NULL ? SqlStdOperatorTable.OR : SqlStdOperatorTable.AND,
        rex.makeCall(test, row),
        all);
  }

  public static boolean isRow(@Nullable RelDataType type) {
    return type != null
        && type.isStruct()
        && !(type instanceof JavaRecordType)
        && !RelDataTypeFactoryImpl.isJavaType(type)
        && type.getSqlTypeName() == SqlTypeName.ROW;
  }
}
