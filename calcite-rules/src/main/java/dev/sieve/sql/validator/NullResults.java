package dev.sieve.sql.validator;

import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * An operator that makes the first argument of some aggregate functions nullable. It converts to a
 * cast.
 *
 * <p>The fault: Calcite takes their result for NOT NULL if that argument is. Yet LISTAGG and
 * ARRAY_AGG are NULL over no rows, and the others if their second argument is always NULL.
 */
public final class NullResults extends SqlSpecialOperator {
  private static final NullResults INSTANCE = new NullResults();
  private static final Set<SqlKind> KINDS =
      Set.of(
          SqlKind.LISTAGG,
          SqlKind.STRING_AGG,
          SqlKind.GROUP_CONCAT,
          SqlKind.ARRAY_AGG,
          SqlKind.ARG_MIN,
          SqlKind.ARG_MAX,
          SqlKind.COVAR_POP,
          SqlKind.REGR_SXX,
          SqlKind.REGR_SYY);

  private NullResults() {
    super(
        "NULLABLE",
        SqlKind.OTHER,
        MDX_PRECEDENCE,
        true,
        NullResults::typeOf,
        InferTypes.RETURN_TYPE,
        OperandTypes.ANY);
  }

  /** Rewrites a call whose function has been looked up, if it is one of those. */
  public static void allowNull(@Nullable SqlNode node) {
    if (node instanceof SqlBasicCall call && call.isA(KINDS) && call.operandCount() > 0) {
      SqlNode value = call.operand(0);
      if (!(value instanceof SqlDynamicParam || SqlUtil.isNullLiteral(value, false))) {
        call.setOperand(0, INSTANCE.createCall(value.getParserPosition(), value));
      }
    }
  }

  /** Calcite cannot cast every row or collection that a host's table may hold. */
  private static RelDataType typeOf(SqlOperatorBinding binding) {
    RelDataType type = binding.getOperandType(0);
    return SqlTypeUtil.isAtomic(type) || SqlTypeUtil.isInterval(type)
        ? binding.getTypeFactory().createTypeWithNullability(type, true)
        : type;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return validateOperands(validator, scope, call);
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
    call.operand(0).unparse(writer, leftPrec, rightPrec);
  }
}
