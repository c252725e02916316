package dev.sieve.sql.validator;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Gives a type to the parameter of {@code ROWS ? PRECEDING}, and to that of {@code x * ? > 1}.
 *
 * <p>The fault: Calcite infers none for the first, and checks the second before it has inferred
 * one.
 */
public final class ParameterTypes {
  private ParameterTypes() {}

  /** Types the parameters that are operands of a call, before the call's own type is derived. */
  public static void inferIn(SqlCall call, SqlValidatorScope scope) {
    SqlValidator validator = scope.getValidator();
    boolean concat = call.getOperator().equals(SqlStdOperatorTable.CONCAT);
    if (call.getKind() == SqlKind.OVER && call.operand(1) instanceof SqlWindow window) {
      inferOffsets(window, scope);
    } else if ((concat || call.isA(SqlKind.BINARY_ARITHMETIC)) && call.operandCount() == 2) {
      int side = call.operand(0) instanceof SqlDynamicParam ? 0 : 1;
      if (call.operand(side) instanceof SqlDynamicParam parameter
          && validator.deriveType(scope, parameter).equals(validator.getUnknownType())) {
        RelDataType other = validator.deriveType(scope, call.operand(1 - side));
        if (concat ? SqlTypeUtil.isString(other) : SqlTypeUtil.isNumeric(other)) {
          validator.setValidatedNodeType(
              parameter, validator.getTypeFactory().createTypeWithNullability(other, true));
        }
      }
    }
  }

  public static void inferOffsets(SqlWindow window, SqlValidatorScope scope) {
    for (SqlNode offset : offsetsOf(window)) {
      scope.getValidator().setValidatedNodeType(offset, offsetType(window, scope));
    }
  }

  /** A count for ROWS, and for RANGE a difference of the window's keys. */
  private static RelDataType offsetType(SqlWindow window, SqlValidatorScope scope) {
    RelDataTypeFactory types = scope.getValidator().getTypeFactory();
    RelDataType type = types.createSqlType(SqlTypeName.BIGINT);
    if (!window.isRows() && !window.getOrderList().isEmpty()) {
      RelDataType key = scope.getValidator().deriveType(scope, window.getOrderList().get(0));
      if (SqlTypeUtil.isDatetime(key)) {
        throw new UnsupportedOperationException(
            "The parameter of the RANGE at "
                + window.getParserPosition()
                + " needs a unit. Write CAST(? AS INTERVAL DAY), or the like");
      }
      type = SqlTypeUtil.isIntType(key) ? type : key;
    }
    return types.createTypeWithNullability(type, true);
  }

  /** The offsets of a window that are bare parameters. */
  public static List<SqlNode> offsetsOf(SqlWindow window) {
    return Stream.of(window.getLowerBound(), window.getUpperBound())
        .filter(SqlCall.class::isInstance)
        .<SqlNode>map(bound -> ((SqlCall) bound).operand(0))
        .filter(SqlDynamicParam.class::isInstance)
        .toList();
  }
}
