package dev.sieve.logical;

import com.google.common.collect.Sets;
import dev.sieve.codegen.RuntimeCall;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Whether evaluating an expression can raise an error, and so how freely it may be moved. */
public enum Fallibility {
  /** It raises none, so it may run on rows that a guard excludes. */
  NONE,

  /**
   * It calls a function that Sieve knows nothing about. It stays behind the conditions on its own
   * table, but like Calcite, Sieve lets it pass a join on its way to that table.
   */
  UNKNOWN,

  /** It fails on ordinary values, as a division or a cast does, so a join can guard it too. */
  KNOWN;

  private static final Set<SqlKind> TOTAL =
      Sets.union(
          SqlKind.BINARY_COMPARISON,
          EnumSet.of(
              SqlKind.AND,
              SqlKind.OR,
              SqlKind.NOT,
              SqlKind.CASE,
              SqlKind.COALESCE,
              SqlKind.NULLIF,
              SqlKind.SEARCH,
              SqlKind.IS_NULL,
              SqlKind.IS_NOT_NULL,
              SqlKind.IS_TRUE,
              SqlKind.IS_NOT_TRUE,
              SqlKind.IS_FALSE,
              SqlKind.IS_NOT_FALSE,
              SqlKind.PLUS,
              SqlKind.MINUS,
              SqlKind.TIMES,
              SqlKind.MINUS_PREFIX,
              SqlKind.PLUS_PREFIX,
              SqlKind.EXTRACT,
              SqlKind.FLOOR,
              SqlKind.CEIL,
              SqlKind.ROW,
              SqlKind.SAFE_CAST));

  private static final Set<SqlOperator> TOTAL_FUNCTIONS =
      Set.of(
          SqlStdOperatorTable.UPPER,
          SqlStdOperatorTable.LOWER,
          SqlStdOperatorTable.CONCAT,
          SqlStdOperatorTable.CHAR_LENGTH,
          SqlStdOperatorTable.CHARACTER_LENGTH,
          SqlStdOperatorTable.ABS);

  private static final Set<SqlOperator> PARTIAL_FUNCTIONS =
      Set.of(
          SqlStdOperatorTable.LN,
          SqlStdOperatorTable.LOG10,
          SqlStdOperatorTable.SQRT,
          SqlStdOperatorTable.POWER,
          SqlStdOperatorTable.ELEMENT,
          SqlStdOperatorTable.ITEM);

  public static Fallibility of(RexNode expression) {
    if (expression instanceof RexFieldAccess access) {
      return of(access.getReferenceExpr());
    }
    if (expression instanceof RexSubQuery || expression instanceof RexLambda) {
      return UNKNOWN;
    }
    if (!(expression instanceof RexCall call)) {
      return NONE;
    }
    Fallibility worst = ofOperator(call);
    for (RexNode operand : call.operands) {
      Fallibility inner = of(operand);
      worst = inner.compareTo(worst) > 0 ? inner : worst;
    }
    return worst;
  }

  /** Whether the expression may be evaluated on any row, any number of times. */
  public static boolean isHarmless(RexNode expression) {
    return of(expression) == NONE && Scalars.isPure(expression);
  }

  private static Fallibility ofOperator(RexCall call) {
    if (call.getOperator() instanceof RuntimeCall || TOTAL_FUNCTIONS.contains(call.getOperator())) {
      return NONE;
    }
    if (TOTAL.contains(call.getKind())) {
      return SqlTypeName.UNSIGNED_TYPES.contains(call.getType().getSqlTypeName()) ? KNOWN : NONE;
    }
    List<RexNode> operands = call.operands;
    if (call.getOperator().equals(SqlStdOperatorTable.SUBSTRING)) {
      return operands.size() < 3 || sign(operands.get(2)) > 0 ? NONE : KNOWN;
    }
    return switch (call.getKind()) {
      case DIVIDE, CHECKED_DIVIDE, MOD -> sign(operands.get(1)) > 0 ? NONE : KNOWN;
      case CAST -> isTotalCast(call) ? NONE : KNOWN;
      case LIKE -> operands.size() == 2 && operands.get(1) instanceof RexLiteral ? NONE : UNKNOWN;
      case TRIM -> operands.get(1) instanceof RexLiteral ? NONE : UNKNOWN;
      default -> PARTIAL_FUNCTIONS.contains(call.getOperator()) ? KNOWN : UNKNOWN;
    };
  }

  /** The sign of a numeric literal, and 0 for anything else. */
  private static int sign(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof Number number
        ? (int) Math.signum(number.doubleValue())
        : 0;
  }

  private static boolean isTotalCast(RexCall cast) {
    RexNode operand = cast.operands.get(0);
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    if (operand instanceof RexLiteral || operand instanceof RexDynamicParam) {
      // No guard can help it: it fails on every row or on none.
      return true;
    }
    if (from.isNullable() && !to.isNullable()) {
      return false;
    }
    if (SqlTypeUtil.isExactNumeric(from) && to.getSqlTypeName() == SqlTypeName.DECIMAL) {
      return to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale();
    }
    return RexUtil.isLosslessCast(cast)
        || SqlTypeUtil.equalSansNullability(from, to)
        || SqlTypeUtil.isCharacter(to)
        || (SqlTypeUtil.isNumeric(from) && SqlTypeUtil.isApproximateNumeric(to))
        || (SqlTypeUtil.isDatetime(from) && SqlTypeUtil.isDatetime(to));
  }
}
