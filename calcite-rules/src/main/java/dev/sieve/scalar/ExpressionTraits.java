package dev.sieve.scalar;

import com.google.common.collect.Sets;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlAbstractTimeFunction;
import org.apache.calcite.sql.fun.SqlCurrentDateFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.util.NlsString;

/**
 * Says how freely an expression may be evaluated. Anything not listed here is assumed the worst of.
 */
public final class ExpressionTraits {
  private static final Set<SqlKind> LOGIC =
      EnumSet.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.CASE,
          SqlKind.COALESCE,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.IS_FALSE,
          SqlKind.IS_NOT_FALSE,
          SqlKind.ROW);

  private static final Set<SqlOperator> TOTAL_FUNCTIONS =
      Set.of(
          SqlStdOperatorTable.UPPER,
          SqlStdOperatorTable.LOWER,
          SqlStdOperatorTable.CONCAT,
          SqlStdOperatorTable.CHAR_LENGTH,
          SqlStdOperatorTable.CHARACTER_LENGTH,
          SqlStdOperatorTable.ABS);

  /** Stateless, unlike the many functions whose generated code shares a formatter or a buffer. */
  private static final Set<SqlKind> STATELESS =
      Sets.union(
          SqlKind.BINARY_COMPARISON,
          EnumSet.of(
              SqlKind.SEARCH,
              SqlKind.PLUS,
              SqlKind.MINUS,
              SqlKind.TIMES,
              SqlKind.MINUS_PREFIX,
              SqlKind.DIVIDE,
              SqlKind.MOD,
              SqlKind.LIKE,
              SqlKind.EXTRACT,
              SqlKind.TRIM,
              SqlKind.CHECKED_PLUS,
              SqlKind.CHECKED_MINUS,
              SqlKind.CHECKED_TIMES,
              SqlKind.CHECKED_DIVIDE));

  private ExpressionTraits() {}

  /**
   * Whether it is deterministic and raises no error, so it may run on rows that a guard excludes.
   */
  public static boolean cannotFail(RexNode expression) {
    return allCalls(expression, ExpressionTraits::isTotal);
  }

  /** Whether a call is deterministic and raises no error of its own, whatever its operands do. */
  public static boolean isTotal(RexCall given) {
    RexCall call = OperatorAlias.resolve(given);
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.getOperands();
    if (operator instanceof RuntimeCall
        || LOGIC.contains(call.getKind())
        || TOTAL_FUNCTIONS.contains(operator)) {
      return true;
    } else if (operands.stream().anyMatch(o -> o.getType().getSqlTypeName() == SqlTypeName.ANY)) {
      return false;
    } else if (operator.equals(SqlStdOperatorTable.SUBSTRING)) {
      return operands.size() < 3 || isPositive(operands.get(2));
    }
    return switch (call.getKind()) {
      case PLUS, MINUS, TIMES, MINUS_PREFIX, PLUS_PREFIX -> wrapsRound(call.getType());
      case DIVIDE, CHECKED_DIVIDE, MOD -> wrapsRound(call.getType()) && isPositive(operands.get(1));
      case CAST -> operands.size() == 1 && isTotalCast(operands.get(0), call.getType());
      case LIKE ->
          operator.equals(SqlStdOperatorTable.LIKE)
              && operands.size() == 2
              && literalText(operands.get(1)).indexOf('\0') < 0;
      case TRIM ->
          operands.get(1) instanceof RexLiteral && literalText(operands.get(1)).length() == 1;
      case EXTRACT, SEARCH -> true;
      default -> call.isA(SqlKind.BINARY_COMPARISON);
    };
  }

  /**
   * Whether a call gives the same value for the same operands throughout an execution, and does
   * nothing else. A host's function may count or log, though Calcite takes it for deterministic.
   */
  public static boolean isPure(RexCall call) {
    SqlOperator operator = OperatorAlias.resolve(call).getOperator();
    return operator instanceof RuntimeCall
        || operator instanceof SqlAbstractTimeFunction
        || operator instanceof SqlCurrentDateFunction
        || (operator.isDeterministic()
            && !operator.isDynamicFunction()
            && !(operator instanceof SqlUserDefinedFunction)
            && !call.isA(SqlKind.CURRENT_VALUE));
  }

  /**
   * Whether only one of Sieve's nodes can run an expression: it has a {@link RuntimeCall}, or
   * orders unsigned integers, which Calcite cannot, or casts one to DECIMAL, which Calcite does by
   * way of a double.
   */
  public static boolean needsSieve(RexNode expression) {
    return expression instanceof RexCall call
        && (call.getOperator() instanceof RuntimeCall
            || (isUnsigned(call.getOperands().isEmpty() ? call : call.getOperands().get(0))
                && (call.isA(SqlKind.ORDER_COMPARISON)
                    || call.isA(SqlKind.SEARCH)
                    || (call.isA(SqlKind.CAST) && SqlTypeUtil.isDecimal(call.getType()))))
            || comparesBoxes(call)
            || call.getOperands().stream().anyMatch(ExpressionTraits::needsSieve));
  }

  /**
   * The operand of a cast that only makes a collection or an object nullable, or else the
   * expression.
   */
  public static RexNode withoutNullableCast(RexNode expression) {
    RelDataType type = expression.getType();
    return expression instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && type.isNullable()
            && !SqlTypeUtil.isAtomic(type)
            && SqlTypeUtil.equalSansNullability(type, cast.getOperands().get(0).getType())
        ? cast.getOperands().get(0)
        : expression;
  }

  /** Whether its generated code may run on several threads at once. */
  public static boolean isThreadSafe(RexNode expression) {
    return allCalls(
        expression,
        call ->
            isTotal(call)
                || STATELESS.contains(call.getKind())
                || call.getOperator().equals(SqlStdOperatorTable.SUBSTRING)
                || (call.getKind() == SqlKind.CAST && call.getOperands().size() == 1));
  }

  /**
   * Unchecked arithmetic still fails when it leaves the range of a small or an unsigned integer.
   */
  private static boolean wrapsRound(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    return name != SqlTypeName.TINYINT
        && name != SqlTypeName.SMALLINT
        && !SqlTypeName.UNSIGNED_TYPES.contains(name);
  }

  private static boolean isTotalCast(RexNode operand, RelDataType to) {
    RelDataType from = operand.getType();
    if (from.isNullable() && !to.isNullable()) {
      return false;
    }
    if (SqlTypeUtil.isDecimal(from) && SqlTypeUtil.isExactNumeric(to)) {
      // Arithmetic may give more digits than its type declares, and a cast is what checks that.
      return !(operand instanceof RexCall) && RexUtil.isLosslessCast(from, to);
    }
    return RexUtil.isLosslessCast(from, to)
        || SqlTypeUtil.equalSansNullability(from, to)
        || (SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to))
        || (SqlTypeUtil.isNumeric(from) && to.getSqlTypeName() == SqlTypeName.DOUBLE)
        || (SqlTypeUtil.isDate(from) && to.getSqlTypeName() == SqlTypeName.TIMESTAMP);
  }

  private static boolean isUnsigned(RexNode node) {
    return SqlTypeName.UNSIGNED_TYPES.contains(node.getType().getSqlTypeName());
  }

  private static boolean isPositive(RexNode node) {
    return node instanceof RexLiteral literal
        && literal.getValue() instanceof Number number
        && number.doubleValue() > 0;
  }

  /** The text of a literal. Anything else counts as U+0000, which LIKE takes for an escape. */
  private static String literalText(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof NlsString text
        ? text.getValue()
        : "\0";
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

  /**
   * Calcite finds 1.0 distinct from 1.00, and one zero from the other, because their boxes differ.
   */
  private static boolean comparesBoxes(RexCall call) {
    return (call.isA(SqlKind.IS_DISTINCT_FROM) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        && RexUtil.types(call.getOperands()).stream()
            .anyMatch(
                type -> SqlTypeUtil.isDecimal(type) || SqlTypeUtil.isApproximateNumeric(type));
  }
}
