package dev.sieve.scalar;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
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
    Fallibility worst = isGuarded(call, nonZero, inCase) ? NONE : FunctionTable.fallibility(call);
    for (int i = 0; i < call.operands.size(); i++) {
      List<RexNode> known = call.isA(SqlKind.CASE) ? nonZeroIn(call, i, nonZero) : nonZero;
      worst =
          Comparators.max(
              worst, of(call.operands.get(i), known, inCase || (call.isA(SqlKind.CASE) && i > 0)));
    }
    return worst;
  }

  /** Whether a CASE rules out the values on which a call would fail. */
  private static boolean isGuarded(RexCall call, List<RexNode> nonZero, boolean inCase) {
    if (!call.isA(SqlKind.CAST)) {
      return FunctionTable.isDivision(call) && isNonZero(call.operands.get(1), nonZero);
    }
    // Only Calcite casts to NOT NULL: for COALESCE, around or within a CASE that rules NULL out.
    RexNode operand = call.operands.get(0);
    return operand.getType().isNullable()
        && !call.getType().isNullable()
        && (inCase || operand.isA(SqlKind.CASE))
        && !CastEffect.of(operand.getType(), call.getType()).canFail();
  }

  /** A number without the casts that make no zero of another value. */
  private static RexNode asTested(RexNode number) {
    RexNode bare = CastEffect.bareValue(number);
    if (bare instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
      RexNode operand = cast.operands.get(0);
      RelDataType to = cast.getType();
      boolean keepsDigits =
          SqlTypeUtil.isApproximateNumeric(to) || to.getScale() >= operand.getType().getScale();
      if (keepsDigits
          && SqlTypeUtil.isExactNumeric(operand.getType())
          && !CastEffect.of(operand.getType(), to).canFail()) {
        return asTested(operand);
      }
    }
    return bare;
  }

  /** The values that cannot be zero when a CASE reaches one of its operands. */
  private static List<RexNode> nonZeroIn(RexCall choice, int operand, List<RexNode> known) {
    List<RexNode> values = new ArrayList<>(known);
    for (int when = 0; when < operand; when += 2) {
      if (choice.operands.get(when) instanceof RexCall test
          && test.operands.size() == 2
          && isZero(test.operands.get(1))) {
        boolean isItsBranch = when == operand - 1;
        if (isItsBranch ? test.isA(EXCLUDE_ZERO) : test.isA(SqlKind.EQUALS)) {
          values.add(asTested(test.operands.get(0)));
        }
      }
    }
    return values;
  }

  private static boolean isNonZero(RexNode divisor, List<RexNode> nonZero) {
    RexNode value = asTested(divisor);
    if (value instanceof RexCall choice
        && choice.isA(SqlKind.CASE)
        && choice.operands.size() == 3) {
      // This is how NULLIF(x, 0) arrives.
      return RexUtil.isNullLiteral(choice.operands.get(1), true)
          && isNonZero(choice.operands.get(2), nonZeroIn(choice, 2, nonZero));
    }
    return FunctionTable.isPositive(value) || nonZero.contains(value);
  }

  private static boolean isZero(RexNode node) {
    return asTested(node) instanceof RexLiteral literal
        && literal.getValue() instanceof Number number
        && number.doubleValue() == 0;
  }

  /** Whether the expression may be evaluated on any row, any number of times. */
  public static boolean isHarmless(RexNode expression) {
    return of(expression) == NONE
        && Volatility.isPure(expression)
        && !RexOver.containsOver(expression);
  }
}
