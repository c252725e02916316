package dev.sieve.logical;

import com.google.common.collect.Comparators;
import dev.sieve.scalar.ExpressionTraits;
import java.util.ArrayList;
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
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Whether evaluating an expression can raise an error, and so how freely it may be moved. */
public enum Fallibility {
  /** It raises none, so it may run on rows that a guard excludes. */
  NONE,

  /**
   * It calls a function that Sieve knows nothing about, or fails only on extreme values. It stays
   * behind the conditions on its own table, but like Calcite, Sieve lets it pass a join on its way
   * to that table.
   */
  UNKNOWN,

  /** It fails on ordinary values, as a division or a cast does, so a join can guard it too. */
  KNOWN;

  private static final Set<SqlKind> EXCLUDE_ZERO =
      EnumSet.of(SqlKind.NOT_EQUALS, SqlKind.GREATER_THAN, SqlKind.LESS_THAN);

  private static final Set<SqlOperator> PARTIAL_FUNCTIONS =
      Set.of(
          SqlStdOperatorTable.LN,
          SqlStdOperatorTable.LOG10,
          SqlStdOperatorTable.SQRT,
          SqlStdOperatorTable.POWER,
          SqlStdOperatorTable.ELEMENT,
          SqlStdOperatorTable.SUBSTRING);

  public static Fallibility of(RexNode expression) {
    return of(expression, List.of(), false);
  }

  /** {@code nonZero} has the values that an enclosing CASE has shown not to be zero. */
  private static Fallibility of(RexNode expression, List<RexNode> nonZero, boolean inCase) {
    if (expression instanceof RexFieldAccess access) {
      return of(access.getReferenceExpr(), nonZero, inCase);
    }
    if (expression instanceof RexSubQuery || expression instanceof RexLambda) {
      return UNKNOWN;
    }
    if (!(expression instanceof RexCall call)) {
      return NONE;
    }
    Fallibility worst = ofOperator(call, nonZero, inCase);
    for (int i = 0; i < call.operands.size(); i++) {
      List<RexNode> known =
          call.isA(SqlKind.CASE) ? Scalars.concat(nonZero, nonZeroIn(call, i)) : nonZero;
      worst =
          Comparators.max(
              worst, of(call.operands.get(i), known, inCase || (call.isA(SqlKind.CASE) && i > 0)));
    }
    return worst;
  }

  /** The values that cannot be zero when a CASE reaches one of its operands. */
  private static List<RexNode> nonZeroIn(RexCall choice, int operand) {
    List<RexNode> values = new ArrayList<>();
    for (int when = 0; when < operand; when += 2) {
      if (choice.operands.get(when) instanceof RexCall test
          && test.operands.size() == 2
          && isZero(test.operands.get(1))) {
        boolean isItsBranch = when == operand - 1;
        if (isItsBranch ? test.isA(EXCLUDE_ZERO) : test.isA(SqlKind.EQUALS)) {
          values.add(withoutWidening(test.operands.get(0)));
        }
      }
    }
    return values;
  }

  private static boolean isNonZero(RexNode divisor, List<RexNode> nonZero) {
    RexNode value = withoutWidening(divisor);
    if (value instanceof RexCall choice
        && choice.isA(SqlKind.CASE)
        && choice.operands.size() == 3) {
      // This is how NULLIF(x, 0) arrives.
      return RexUtil.isNullLiteral(choice.operands.get(1), true)
          && isNonZero(choice.operands.get(2), nonZeroIn(choice, 2));
    }
    return sign(value) > 0 || nonZero.contains(value);
  }

  private static RexNode withoutWidening(RexNode node) {
    return node instanceof RexCall cast && RexUtil.isLosslessCast(cast)
        ? withoutWidening(cast.operands.get(0))
        : node;
  }

  private static boolean isZero(RexNode node) {
    return withoutWidening(node) instanceof RexLiteral literal
        && literal.getValue() instanceof Number number
        && number.doubleValue() == 0;
  }

  /** Whether the expression may be evaluated on any row, any number of times. */
  public static boolean isHarmless(RexNode expression) {
    return of(expression) == NONE && Scalars.isPure(expression);
  }

  private static Fallibility ofOperator(RexCall call, List<RexNode> nonZero, boolean inCase) {
    if (ExpressionTraits.isTotal(call) || call.isA(SqlKind.SAFE_CAST)) {
      return NONE;
    }
    return switch (call.getKind()) {
      case DIVIDE, CHECKED_DIVIDE, MOD -> isNonZero(call.operands.get(1), nonZero) ? NONE : KNOWN;
      case CAST -> ofCast(call.operands.get(0), call.getType(), inCase);
      default -> PARTIAL_FUNCTIONS.contains(call.getOperator()) ? KNOWN : UNKNOWN;
    };
  }

  /** The sign of a numeric literal, and 0 for anything else. */
  private static int sign(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof Number number
        ? (int) Math.signum(number.doubleValue())
        : 0;
  }

  private static Fallibility ofCast(RexNode operand, RelDataType to, boolean inCase) {
    if (operand instanceof RexLiteral || operand instanceof RexDynamicParam) {
      // No guard can help it: it fails on every row or on none.
      return NONE;
    }
    RelDataType from = operand.getType();
    if (from.isNullable()
        && !to.isNullable()
        && (SqlTypeUtil.equalSansNullability(from, to) || RexUtil.isLosslessCast(from, to))) {
      // Only Calcite makes such a cast. For COALESCE it does so around or within a CASE that rules
      // NULL out.
      return inCase || operand.isA(SqlKind.CASE) ? NONE : UNKNOWN;
    }
    boolean rarelyFails =
        SqlTypeUtil.isCharacter(to)
            || (SqlTypeUtil.isDatetime(from) && SqlTypeUtil.isDatetime(to))
            || (SqlTypeUtil.isExactNumeric(from)
                && SqlTypeUtil.isDecimal(to)
                && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale());
    return rarelyFails ? UNKNOWN : KNOWN;
  }
}
