package dev.sieve.codegen;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.compare.ComparisonOperator;
import dev.sieve.runtime.expr.compare.Constant;
import dev.sieve.runtime.expr.compare.Order;
import dev.sieve.runtime.expr.compare.PairCondition;
import dev.sieve.runtime.expr.compare.RangeCondition;
import dev.sieve.runtime.vector.KeyType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Turns the comparisons of a column with a constant or a column into conditions. */
final class Comparisons {
  private static final Map<SqlKind, ComparisonOperator> OPERATORS =
      Map.of(
          SqlKind.EQUALS, ComparisonOperator.EQUAL,
          SqlKind.LESS_THAN, ComparisonOperator.LESS,
          SqlKind.LESS_THAN_OR_EQUAL, ComparisonOperator.LESS_OR_EQUAL,
          SqlKind.GREATER_THAN, ComparisonOperator.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL, ComparisonOperator.GREATER_OR_EQUAL);

  /** Each constant that is not a literal costs a generated class; past this many, one is better. */
  private static final int MAX_COMPUTED = 16;

  private final RelNode input;
  private final Codegen codegen;
  private int computed;

  Comparisons(RelNode input, Codegen codegen) {
    this.input = input;
    this.codegen = codegen;
  }

  /** A BOOLEAN column as a condition. */
  static Condition isTrue(int column) {
    return new RangeCondition(
        column,
        Order.INTEGER,
        List.of(new RangeCondition.Bound(ComparisonOperator.EQUAL, Constant.of(true))));
  }

  /** The comparison of this kind between the call's operands, or null if it is not simple. */
  @Nullable Condition convert(RexCall call, SqlKind kind) {
    RexNode left = call.getOperands().get(0);
    RexNode right = call.getOperands().get(1);
    Order order = order(left.getType(), right.getType());
    if (order == null) {
      return null;
    }
    int a = column(left);
    int b = column(right);
    if (a >= 0 && b >= 0) {
      return new PairCondition(a, requireNonNull(OPERATORS.get(kind)), b, order);
    }
    Constant constant = a >= 0 ? constant(right) : b >= 0 ? constant(left) : null;
    if (constant == null) {
      return null;
    }
    ComparisonOperator comparison = requireNonNull(OPERATORS.get(a >= 0 ? kind : kind.reverse()));
    return new RangeCondition(
        Math.max(a, b), order, List.of(new RangeCondition.Bound(comparison, constant)));
  }

  /** The AND of comparisons of one column with literals as a single range, or null. */
  @Nullable Condition range(List<RexNode> conjuncts) {
    RangeCondition first = null;
    List<RangeCondition.Bound> bounds = new ArrayList<>();
    for (RexNode conjunct : conjuncts) {
      if (!(conjunct instanceof RexCall call
          && OPERATORS.containsKey(call.getKind())
          && call.getOperands().get(1) instanceof RexLiteral literal
          && !literal.isNull()
          && convert(call, call.getKind()) instanceof RangeCondition next
          && (first == null
              || (first.column() == next.column() && first.order() == next.order())))) {
        return null;
      }
      first = first == null ? next : first;
      bounds.addAll(next.bounds());
    }
    return first == null
        ? null
        : new RangeCondition(first.column(), first.order(), List.copyOf(bounds));
  }

  /** Returns null unless Calcite compares these types without changing a value. */
  private @Nullable Order order(RelDataType left, RelDataType right) {
    if (!(KeyTypes.of(left, right, SieveRel.isColumnar(input)) instanceof KeyType.Basic key)) {
      return null;
    }
    SqlTypeName a = left.getSqlTypeName();
    SqlTypeName b = right.getSqlTypeName();
    if (SqlTypeName.UNSIGNED_TYPES.contains(a) || SqlTypeName.UNSIGNED_TYPES.contains(b)) {
      return a == b ? Order.UNSIGNED : null;
    }
    return switch (key) {
      case INTEGER -> Order.INTEGER;
      case FLOAT -> Order.FLOAT;
      case DECIMAL -> Order.DECIMAL;
      case OBJECT -> SqlTypeUtil.isString(left) ? Order.NATURAL : null;
      case BYTES -> SqlTypeUtil.isCharacter(left) ? Order.UTF8 : Order.BYTES;
    };
  }

  /** The column that an operand is, under casts that leave every value as it is, or -1. */
  private static int column(RexNode operand) {
    if (operand instanceof RexCall cast && cast.getKind() == SqlKind.CAST) {
      RexNode inner = cast.getOperands().get(0);
      return keepsValues(inner.getType(), cast.getType()) ? column(inner) : -1;
    }
    return operand instanceof RexInputRef column ? column.getIndex() : -1;
  }

  private static boolean keepsValues(RelDataType from, RelDataType to) {
    if (from.isNullable() && !to.isNullable()) {
      return false;
    }
    return switch (from.getSqlTypeName()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          SqlTypeName.INT_TYPES.contains(to.getSqlTypeName()) && RexUtil.isLosslessCast(from, to);
      // Calcite compares these with a signed integer by a cast that fails for their upper half.
      case UTINYINT, USMALLINT, UINTEGER ->
          SqlTypeName.INT_TYPES.contains(to.getSqlTypeName())
              && to.getPrecision() >= from.getPrecision();
      case REAL, FLOAT, DOUBLE -> to.getSqlTypeName() == SqlTypeName.DOUBLE;
      case VARCHAR, VARBINARY ->
          to.getSqlTypeName() == from.getSqlTypeName()
              && to.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED;
      default -> false;
    };
  }

  private @Nullable Constant constant(RexNode operand) {
    if (operand instanceof RexLiteral literal) {
      return Constant.of(value(literal));
    }
    if (operand instanceof RexCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.getOperands().get(0) instanceof RexLiteral literal
        && SqlTypeUtil.isExactNumeric(literal.getType())
        && literal.getValue() instanceof BigDecimal number
        && standsForItself(number, cast.getType())) {
      return Constant.of(number);
    }
    boolean sameForAllRows =
        !RexUtil.containsInputRef(operand) && ExpressionTraits.isThreadSafe(operand);
    return sameForAllRows && ++computed <= MAX_COMPUTED
        ? Constant.computed(codegen.expression(input.getRowType(), operand))
        : null;
  }

  /**
   * Whether to compare with a number as it is written, where Calcite's cast of it would fail: to
   * BIGINT UNSIGNED, or to a decimal whose precision it has had to cut, as for Arrow's wide ones.
   */
  private boolean standsForItself(BigDecimal number, RelDataType type) {
    int widest = codegen.typeFactory().getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    return switch (type.getSqlTypeName()) {
      case UBIGINT ->
          number.signum() >= 0
              && number.scale() == 0
              && number.unscaledValue().bitLength() <= Long.SIZE;
      case DECIMAL -> type.getPrecision() == widest && number.scale() <= type.getScale();
      default -> false;
    };
  }

  /** The value that generated code has for a literal. */
  private static @Nullable Object value(RexLiteral literal) {
    if (literal.isNull()) {
      return null;
    }
    return switch (literal.getType().getSqlTypeName()) {
      case CHAR, VARCHAR -> literal.getValueAs(String.class);
      case REAL -> literal.getValueAs(Float.class);
      case DATE, TIME, TIME_TZ, TIME_WITH_LOCAL_TIME_ZONE -> literal.getValueAs(Integer.class);
      case TIMESTAMP, TIMESTAMP_TZ, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          literal.getValueAs(Long.class);
      default -> literal.getValue();
    };
  }
}
