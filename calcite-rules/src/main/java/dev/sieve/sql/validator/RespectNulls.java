package dev.sieve.sql.validator;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Turns {@code ARRAY_AGG(x RESPECT NULLS)} into {@code ARRAY_CONCAT_AGG(ARRAY[x])}.
 *
 * <p>The fault: Calcite's plan does not tell RESPECT NULLS from the default, which drops them.
 */
public final class RespectNulls {
  private RespectNulls() {}

  /** Rewrites a node as it was parsed. */
  public static SqlNode keepInArrays(SqlNode node) {
    if (!(node instanceof SqlCall treatment)
        || treatment.getKind() != SqlKind.RESPECT_NULLS
        || !(treatment.operand(0) instanceof SqlCall function)
        || function.getKind() != SqlKind.ARRAY_AGG) {
      return node;
    }
    SqlParserPos pos = function.getParserPosition();
    List<SqlNode> operands = new ArrayList<>(function.getOperandList());
    SqlNode array = SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(pos, operands.get(0));
    // The result is NULL over no rows, which Calcite allows for only if the argument is nullable.
    operands.set(0, ParseTrees.onlyIf(SqlLiteral.createBoolean(true, pos), array));
    return SqlLibraryOperators.ARRAY_CONCAT_AGG.createCall(
        function.getFunctionQuantifier(), pos, operands);
  }
}
