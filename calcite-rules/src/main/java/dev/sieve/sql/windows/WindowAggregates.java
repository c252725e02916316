package dev.sieve.sql.windows;

import dev.sieve.sql.validator.ParseTrees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Spells an aggregate's FILTER and order as Calcite's windows can take them.
 *
 * <p>The fault: Calcite refuses both before OVER, and has no STRING_AGG or COUNTIF there.
 *
 * <pre>
 * SUM(x) FILTER (WHERE c) OVER w                   SUM(CASE WHEN c THEN x END) OVER w
 *                                        become
 * LISTAGG(s) WITHIN GROUP (ORDER BY k)             LISTAGG(s) OVER (PARTITION BY g ORDER BY k ROWS
 *   OVER (PARTITION BY g)                            BETWEEN UNBOUNDED PRECEDING AND ... FOLLOWING)
 * </pre>
 */
public final class WindowAggregates {
  /** The aggregates that do not skip a row whose first argument is NULL. */
  private static final Set<SqlKind> SEE_NULLS =
      Set.of(
          SqlKind.FIRST_VALUE,
          SqlKind.LAST_VALUE,
          SqlKind.NTH_VALUE,
          SqlKind.SINGLE_VALUE,
          SqlKind.JSON_ARRAYAGG,
          SqlKind.JSON_OBJECTAGG,
          SqlKind.RESPECT_NULLS,
          SqlKind.IGNORE_NULLS);

  private WindowAggregates() {}

  /** Rewrites an OVER in place, once its function has been looked up and its window written out. */
  public static void respell(@Nullable SqlNode node) {
    if (!(node instanceof SqlCall over)
        || over.getKind() != SqlKind.OVER
        || !(over.operand(0) instanceof SqlCall written)) {
      return;
    }
    boolean filtered = written.getKind() == SqlKind.FILTER;
    SqlCall function = ordered(filtered ? written.operand(0) : written, over);
    SqlParserPos pos = function.getParserPosition();
    if (function.getKind() == SqlKind.STRING_AGG) {
      function = with(SqlStdOperatorTable.LISTAGG, function, function.getOperandList());
    } else if (function.getKind() == SqlKind.COUNTIF && function.operandCount() == 1) {
      SqlCall count = SqlStdOperatorTable.COUNT.createCall(pos, SqlIdentifier.star(pos));
      function = filtered(count, function.operand(0));
    }
    over.setOperand(0, filtered ? filtered(function, written.operand(1)) : function);
  }

  /** Moves the function's order to its window. */
  private static SqlCall ordered(SqlCall function, SqlCall over) {
    List<SqlNode> operands = function.getOperandList();
    if (operands.isEmpty()
        || !(Util.last(operands) instanceof SqlNodeList order)
        || function.getKind() == SqlKind.WITHIN_DISTINCT
        || !(over.operand(1) instanceof SqlWindow window)) {
      return function;
    }
    SqlCall plain =
        function.getKind() == SqlKind.WITHIN_GROUP
            ? function.operand(0)
            : with(function.getOperator(), function, Util.skipLast(operands));
    if (!window.getOrderList().isEmpty() || window.getLowerBound() != null) {
      throw refusal(
          plain,
          "an order of its own beside its window's ORDER BY or frame",
          "Leave one of the two out");
    }
    SqlParserPos pos = window.getParserPosition();
    window.setOrderList(order);
    window.setRows(SqlLiteral.createBoolean(true, pos));
    window.setLowerBound(SqlWindow.createUnboundedPreceding(pos));
    window.setUpperBound(SqlWindow.createUnboundedFollowing(pos));
    return plain;
  }

  private static SqlCall filtered(SqlCall function, SqlNode condition) {
    if (function.isA(SEE_NULLS)
        || function.getOperator().requiresOver()
        || function.operandCount() == 0
        || !(function.getOperator() instanceof SqlFunction)) {
      throw refusal(function, "FILTER", "Only an aggregate that skips NULLs does");
    }
    List<SqlNode> operands = new ArrayList<>(function.getOperandList());
    // The first argument drops the row. The others are guarded because they may fail on it.
    for (int i = 0; i < operands.size(); i++) {
      SqlNode operand = operands.get(i);
      if (i == 0 || operand instanceof SqlCall) {
        SqlParserPos pos = operand.getParserPosition();
        boolean star = operand instanceof SqlIdentifier name && name.isStar();
        operands.set(
            i,
            ParseTrees.onlyIf(
                ParseTrees.copy(condition, new HashMap<>()),
                star ? SqlLiteral.createExactNumeric("1", pos) : operand));
      }
    }
    return with(function.getOperator(), function, operands);
  }

  private static SqlCall with(SqlOperator operator, SqlCall call, List<SqlNode> operands) {
    return operator.createCall(call.getFunctionQuantifier(), call.getParserPosition(), operands);
  }

  private static RuntimeException refusal(SqlCall function, String clause, String advice) {
    return new UnsupportedOperationException(
        "The window function %s at %s does not take %s. %s"
            .formatted(
                function.getOperator().getName(), function.getParserPosition(), clause, advice));
  }
}
