package dev.sieve.sql.validator;

import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlMinMaxAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Gives a type to a NULL that is the argument of an aggregate, of ROUND or of a function of dates.
 *
 * <p>The fault: Calcite refuses these calls, or generates code for a value of type {@code void}.
 */
public final class NullArguments {
  private NullArguments() {}

  /** Rewrites a call in place, once its function has been looked up. */
  public static void giveTypes(@Nullable SqlNode node) {
    if (!(node instanceof SqlBasicCall call)) {
      return;
    }
    for (int i = 0; i < call.operandCount(); i++) {
      SqlNode operand = call.operand(i);
      SqlTypeName type =
          operand instanceof SqlLiteral && SqlUtil.isNullLiteral(operand, false)
              ? typeIn(call.getOperator())
              : null;
      if (type != null) {
        SqlDataTypeSpec spec =
            new SqlDataTypeSpec(
                new SqlBasicTypeNameSpec(type, SqlParserPos.ZERO), SqlParserPos.ZERO);
        call.setOperand(
            i, SqlStdOperatorTable.CAST.createCall(operand.getParserPosition(), operand, spec));
      }
    }
  }

  private static @Nullable SqlTypeName typeIn(SqlOperator operator) {
    if (operator.kind == SqlKind.EXTRACT || operator.equals(SqlStdOperatorTable.LAST_DAY)) {
      return SqlTypeName.TIMESTAMP;
    } else if (operator.equals(SqlStdOperatorTable.ROUND)
        || operator.equals(SqlStdOperatorTable.TRUNCATE)) {
      return SqlTypeName.INTEGER;
    } else if (operator instanceof SqlMinMaxAggFunction) {
      boolean ofValues =
          operator.equals(SqlStdOperatorTable.MIN) || operator.equals(SqlStdOperatorTable.MAX);
      return ofValues ? SqlTypeName.INTEGER : SqlTypeName.BOOLEAN;
    } else if (!operator.isAggregator()) {
      return null;
    }
    return switch (operator.kind) {
      case LISTAGG, STRING_AGG, GROUP_CONCAT -> SqlTypeName.VARCHAR;
      case COUNTIF -> SqlTypeName.BOOLEAN;
      case ANY_VALUE,
          SINGLE_VALUE,
          MODE,
          ARG_MIN,
          ARG_MAX,
          ARRAY_AGG,
          COLLECT,
          BIT_AND,
          BIT_OR,
          BIT_XOR ->
          SqlTypeName.INTEGER;
      default ->
          operator.kind.belongsTo(SqlKind.AVG_AGG_FUNCTIONS)
                  || operator.kind.belongsTo(SqlKind.COVAR_AVG_AGG_FUNCTIONS)
              ? SqlTypeName.INTEGER
              : null;
    };
  }
}
