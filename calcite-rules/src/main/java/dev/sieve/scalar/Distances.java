package dev.sieve.scalar;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/**
 * Turns a limit on a difference into inequalities that have its two operands on different sides.
 * They hold for every pair that meets the condition, and for a few more.
 *
 * <pre>
 * ABS(x - y) &lt;= 5                       x &lt;= y + 5, y &lt;= x + 5
 * TIMESTAMPDIFF(SECOND, y, x) &lt; 10      x &lt;= y + 11000 ms
 * </pre>
 *
 * <p>The sides are DOUBLEs, so that adding the distance cannot overflow.
 */
public final class Distances {
  /** Many times what rounding to a DOUBLE, and subtracting in one, can lose. */
  private static final double MARGIN = 1e-14;

  private final RexBuilder rex;
  private final List<Bound> bounds = new ArrayList<>();

  /** {@code low <= high}, and how EXPLAIN shows it. */
  public record Bound(RexNode low, RexNode high, String text) {}

  private Distances(RexBuilder rex) {
    this.rex = rex;
  }

  public static List<Bound> impliedBy(RexBuilder rex, RexNode condition) {
    Distances distances = new Distances(rex);
    distances.condition(condition);
    return distances.bounds.isEmpty() || !Volatility.isPure(condition)
        ? List.of()
        : distances.bounds;
  }

  private void condition(RexNode condition) {
    if (!(HiddenComparison.revealed(condition) instanceof RexCall call)) {
      return;
    }
    if (call.isA(SqlKind.SEARCH)) {
      if (call.operands.get(0) instanceof RexCall
          && call.operands.get(1) instanceof RexLiteral sarg
          && sarg.getValue() instanceof Sarg<?> ranges
          && ranges.complexity() <= 2) {
        condition(RexUtil.expandSearch(rex, null, call));
      }
    } else if (call.isA(SqlKind.AND)) {
      call.operands.forEach(this::condition);
    } else if (call.isA(SqlKind.ORDER_COMPARISON) || call.isA(SqlKind.EQUALS)) {
      comparison(call.operands.get(0), call.getKind(), call.operands.get(1));
      comparison(call.operands.get(1), call.getKind().reverse(), call.operands.get(0));
    }
  }

  private void comparison(RexNode value, SqlKind kind, RexNode constant) {
    Double limit = number(constant);
    if (limit == null) {
      return;
    }
    if (kind != SqlKind.GREATER_THAN && kind != SqlKind.GREATER_THAN_OR_EQUAL) {
      atMost(value, false, limit);
    }
    if (kind != SqlKind.LESS_THAN && kind != SqlKind.LESS_THAN_OR_EQUAL) {
      atMost(value, true, -limit);
    }
  }

  /** Notes that a value, or its negative, is no greater than a limit. */
  private void atMost(RexNode value, boolean negated, double limit) {
    if (!(CastEffect.bareValue(value) instanceof RexCall call) || call.operands.isEmpty()) {
      return;
    }
    RexNode first = call.operands.get(0);
    if (call.getOperator().equals(SqlStdOperatorTable.ABS) && !negated) {
      atMost(first, false, limit);
      atMost(first, true, limit);
    } else if (call.isA(SqlKind.REINTERPRET) && isDayTime(first.getType())) {
      atMost(first, negated, limit);
    } else if (call.isA(SqlKind.CAST) && isInteger(call) && isInteger(first)) {
      atMost(first, negated, limit);
    } else if (TimeFunction.TO_INTERVAL.isCalledBy(call)) {
      atMost(first, negated, limit + 1);
    } else if (call.getOperator().equals(SqlStdOperatorTable.DIVIDE_INTEGER) && isInteger(call)) {
      Double divisor = number(call.operands.get(1));
      if (divisor != null && divisor > 0) {
        atMost(first, negated, (limit + 1) * divisor);
      }
    } else if (call.isA(SqlKind.MINUS) || call.isA(SqlKind.CHECKED_MINUS)) {
      RexNode second = call.operands.get(1);
      difference(call, negated ? second : first, negated ? first : second, limit);
    }
  }

  private void difference(RexCall minus, RexNode x, RexNode y, double limit) {
    RexNode low = asDouble(minus, x);
    RexNode base = asDouble(minus, y);
    if (low == null || base == null || !Double.isFinite(limit * 2)) {
      return;
    }
    RexNode margin =
        rex.makeCall(
            SqlStdOperatorTable.MULTIPLY,
            rex.makeCall(SqlStdOperatorTable.ABS, base),
            literal(MARGIN));
    RexNode high =
        rex.makeCall(
            SqlStdOperatorTable.PLUS,
            rex.makeCall(SqlStdOperatorTable.PLUS, base, margin),
            literal(limit + Math.abs(limit) * MARGIN));
    if (isInteger(minus)) {
      // A difference wraps round only if x is near the top or y is well below 0. Those meet all.
      double top = minus.getType().getSqlTypeName() == SqlTypeName.INTEGER ? 0x1p31 : 0x1p63;
      low = unlessAbove(low, literal(top * 0.99), low, -Double.MAX_VALUE);
      high = unlessAbove(literal(top * -0.009), base, high, Double.MAX_VALUE);
    }
    bounds.add(new Bound(low, high, x + " - " + y + " <= " + limit));
  }

  /** An operand in the unit of its difference, or null if that is not known to be exact enough. */
  private @Nullable RexNode asDouble(RexCall minus, RexNode operand) {
    RelDataType type = operand.getType();
    RexNode number = operand;
    if (isDayTime(minus.getType())) {
      SqlTypeName name = type.getSqlTypeName();
      if (name != SqlTypeName.DATE && name != SqlTypeName.TIMESTAMP) {
        return null;
      }
      RexNode epoch = rex.makeLiteral(name == SqlTypeName.DATE ? (Object) 0 : (Object) 0L, type);
      number = rex.decodeIntervalOrDecimal(minus.clone(minus.getType(), List.of(operand, epoch)));
    } else if (!isNumber(minus.getType()) || !isNumber(type)) {
      return null;
    }
    return rex.ensureType(
        rex.getTypeFactory().createSqlType(SqlTypeName.DOUBLE),
        number,
        /* matchNullability= */ true);
  }

  private RexNode unlessAbove(RexNode a, RexNode b, RexNode value, double otherwise) {
    RexNode above = rex.makeCall(SqlStdOperatorTable.GREATER_THAN, a, b);
    return rex.makeCall(SqlStdOperatorTable.CASE, above, literal(otherwise), value);
  }

  private RexNode literal(double value) {
    return rex.makeApproxLiteral(value, rex.getTypeFactory().createSqlType(SqlTypeName.DOUBLE));
  }

  private static @Nullable Double number(RexNode node) {
    return node instanceof RexLiteral literal
            && (isNumber(literal.getType()) || isDayTime(literal.getType()))
            && literal.getValue() instanceof Number number
        ? number.doubleValue()
        : null;
  }

  private static boolean isInteger(RexNode node) {
    SqlTypeName name = node.getType().getSqlTypeName();
    return name == SqlTypeName.INTEGER || name == SqlTypeName.BIGINT;
  }

  /** A REAL is rounded by more than the margin. */
  private static boolean isNumber(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case INTEGER, BIGINT, DECIMAL, DOUBLE, FLOAT -> true;
      default -> false;
    };
  }

  private static boolean isDayTime(RelDataType type) {
    return type.getSqlTypeName().getFamily() == SqlTypeFamily.INTERVAL_DAY_TIME;
  }
}
