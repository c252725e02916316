package dev.sieve.sql.validator;

import com.google.common.base.Ascii;
import dev.sieve.scalar.KeyTypes;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Makes an INTEGER of an index or a count that is unsigned or a parameter, as in {@code tags[?]} or
 * {@code ROUND(x, digits)}.
 *
 * <p>The fault: Calcite takes only a signed integer there, and infers no type for a parameter.
 */
public final class CountOperands {
  /** The functions whose second operand is a count. SUBSTRING's third is one too. */
  private static final Set<String> FUNCTIONS =
      Set.of(
          "ROUND",
          "TRUNCATE",
          "TRUNC",
          "TIMESTAMPADD",
          "LAG",
          "LEAD",
          "SUBSTRING",
          "LEFT",
          "RIGHT");

  private CountOperands() {}

  /** Rewrites a call in place, before its type is derived. */
  public static void fitIn(SqlCall call, SqlValidatorScope scope) {
    if (call instanceof SqlBasicCall && call.operandCount() > 1 && takesCount(call, scope)) {
      fit(call, 1, scope);
      if (call.operandCount() > 2 && call.getOperator().equals(SqlStdOperatorTable.SUBSTRING)) {
        fit(call, 2, scope);
      }
    }
  }

  private static void fit(SqlCall call, int operand, SqlValidatorScope scope) {
    SqlValidator validator = scope.getValidator();
    SqlNode count = call.operand(operand);
    if (count instanceof SqlLiteral
        || count.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
        || count.getKind() == SqlKind.DEFAULT) {
      return;
    }
    RelDataType type = validator.deriveType(scope, count);
    RelDataTypeFactory types = validator.getTypeFactory();
    RelDataType integer = types.createSqlType(SqlTypeName.INTEGER);
    if (count instanceof SqlDynamicParam && type.equals(validator.getUnknownType())) {
      validator.setValidatedNodeType(count, types.createTypeWithNullability(integer, true));
    } else if (KeyTypes.isUnsigned(type)) {
      call.setOperand(
          operand,
          SqlStdOperatorTable.CAST.createCall(
              count.getParserPosition(), count, SqlTypeUtil.convertTypeToSpec(integer)));
    }
  }

  private static boolean takesCount(SqlCall call, SqlValidatorScope scope) {
    if (call.getKind() == SqlKind.ITEM) {
      return SqlTypeUtil.isArray(scope.getValidator().deriveType(scope, call.operand(0)));
    }
    return FUNCTIONS.contains(Ascii.toUpperCase(call.getOperator().getName()))
        && !(call.getOperator() instanceof SqlUserDefinedFunction);
  }
}
