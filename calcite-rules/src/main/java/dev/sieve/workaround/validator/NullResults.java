package dev.sieve.workaround.validator;

import java.util.Set;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Makes the first argument of some aggregate functions nullable, as {@code CASE WHEN TRUE THEN x
 * END}.
 *
 * <p>The fault: Calcite takes their result for NOT NULL if that argument is. Yet LISTAGG and
 * ARRAY_AGG are NULL over no rows, and the others if their second argument is always NULL.
 */
public final class NullResults {
  private static final Set<SqlKind> KINDS =
      Set.of(
          SqlKind.LISTAGG,
          SqlKind.STRING_AGG,
          SqlKind.GROUP_CONCAT,
          SqlKind.ARRAY_AGG,
          SqlKind.ARRAY_CONCAT_AGG,
          SqlKind.ARG_MIN,
          SqlKind.ARG_MAX,
          SqlKind.COVAR_POP,
          SqlKind.REGR_SXX,
          SqlKind.REGR_SYY);

  private NullResults() {}

  /** Rewrites a call whose function has been looked up, if it is one of those. */
  public static void allowNull(@Nullable SqlNode node) {
    if (node instanceof SqlBasicCall call
        && call.isA(KINDS)
        && call.operandCount() > 0
        && call.operand(0).getKind() != SqlKind.ROW) {
      SqlNode value = call.operand(0);
      SqlParserPos at = value.getParserPosition();
      call.setOperand(
          0,
          new SqlCase(
              at,
              null,
              SqlNodeList.of(SqlLiteral.createBoolean(true, at)),
              SqlNodeList.of(value),
              SqlLiteral.createNull(at)));
    }
  }
}
