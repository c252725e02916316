package dev.sieve.codegen;

import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Says how freely an expression may be evaluated. Anything not listed here is assumed the worst of.
 */
public final class ExpressionTraits {
  private static final Set<SqlKind> TOTAL =
      EnumSet.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.CASE,
          SqlKind.COALESCE,
          SqlKind.SEARCH,
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.IS_FALSE,
          SqlKind.IS_NOT_FALSE,
          SqlKind.PLUS,
          SqlKind.MINUS,
          SqlKind.TIMES,
          SqlKind.MINUS_PREFIX);

  /** Stateless, unlike the many functions whose generated code shares a formatter or a buffer. */
  private static final Set<SqlKind> STATELESS =
      EnumSet.of(
          SqlKind.DIVIDE,
          SqlKind.MOD,
          SqlKind.LIKE,
          SqlKind.EXTRACT,
          SqlKind.TRIM,
          SqlKind.CHECKED_PLUS,
          SqlKind.CHECKED_MINUS,
          SqlKind.CHECKED_TIMES,
          SqlKind.CHECKED_DIVIDE);

  private static final Set<SqlOperator> STATELESS_FUNCTIONS =
      Set.of(
          SqlStdOperatorTable.SUBSTRING,
          SqlStdOperatorTable.UPPER,
          SqlStdOperatorTable.LOWER,
          SqlStdOperatorTable.CONCAT,
          SqlStdOperatorTable.CHAR_LENGTH,
          SqlStdOperatorTable.ABS);

  private ExpressionTraits() {}

  /**
   * Whether it is deterministic and raises no error, so it may run on rows that a guard excludes.
   */
  public static boolean cannotFail(RexNode expression) {
    return allCalls(expression, call -> isTotal(call) || isWideningCast(call));
  }

  /** Whether its generated code may run on several threads at once. */
  static boolean isThreadSafe(RexNode expression) {
    return allCalls(
        expression,
        call ->
            isTotal(call)
                || STATELESS.contains(call.getKind())
                || STATELESS_FUNCTIONS.contains(call.getOperator())
                || (call.getKind() == SqlKind.CAST && call.getOperands().size() == 1));
  }

  private static boolean isTotal(RexCall call) {
    // Unsigned arithmetic raises an error when it leaves its range.
    return call.getOperator() instanceof RuntimeCall
        || (TOTAL.contains(call.getKind())
            && !SqlTypeName.UNSIGNED_TYPES.contains(call.getType().getSqlTypeName()));
  }

  private static boolean isWideningCast(RexCall call) {
    return call.getKind() == SqlKind.CAST
        && (call.getType().isNullable() || !call.getOperands().get(0).getType().isNullable())
        && (RexUtil.isLosslessCast(call)
            || SqlTypeUtil.equalSansNullability(
                call.getType(), call.getOperands().get(0).getType()));
  }

  private static boolean allCalls(RexNode expression, Predicate<RexCall> test) {
    if (expression instanceof RexCall call) {
      return test.test(call)
          && call.getOperands().stream().allMatch(operand -> allCalls(operand, test));
    }
    if (expression instanceof RexFieldAccess access) {
      return allCalls(access.getReferenceExpr(), test);
    }
    return !(expression instanceof RexLambda);
  }
}
