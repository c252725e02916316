package dev.sieve.codegen.expr;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.compare.ComparisonOperator;
import dev.sieve.runtime.expr.compare.Order;
import dev.sieve.runtime.expr.compare.PairCondition;
import dev.sieve.runtime.expr.compare.RangeCondition;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.CastEffect;
import dev.sieve.scalar.KeyTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Turns comparisons into conditions, and those of one expression with literals into one. */
final class Comparisons {
  private static final Map<SqlKind, ComparisonOperator> OPERATORS =
      Map.of(
          SqlKind.EQUALS, ComparisonOperator.EQUAL,
          SqlKind.LESS_THAN, ComparisonOperator.LESS,
          SqlKind.LESS_THAN_OR_EQUAL, ComparisonOperator.LESS_OR_EQUAL,
          SqlKind.GREATER_THAN, ComparisonOperator.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL, ComparisonOperator.GREATER_OR_EQUAL);

  private final Translator translator;

  Comparisons(Translator translator) {
    this.translator = translator;
  }

  /** An operand, without the casts that change no value, and how it is compared. */
  private record Key(RexNode operand, Order order) {}

  /** {@code key <comparison> other}, where only {@code other} may be the one constant. */
  private record Parsed(Key key, ComparisonOperator comparison, RexNode other) {}

  /** The comparison of this kind between the call's operands, or null if no kernel does it. */
  @Nullable Condition of(RexCall call, SqlKind kind) {
    Parsed parsed = parse(call, kind);
    if (parsed == null) {
      return null;
    }
    Order order = parsed.key.order;
    Expression left = operand(parsed.key.operand, order);
    return translator.dependencies().isConstant(parsed.other)
        ? new RangeCondition(left, order, List.of(List.of(bound(parsed))))
        : new PairCondition(left, parsed.comparison, operand(parsed.other, order), order);
  }

  /** An AND, or an OR of ANDs, that compares one expression with literals, or else null. */
  @Nullable Condition ranges(RexCall junction) {
    Key key = commonKey(junction, true);
    if (key == null) {
      return null;
    }
    List<List<RangeCondition.Bound>> ranges = new ArrayList<>();
    for (RexNode range :
        junction.isA(SqlKind.OR) ? junction.getOperands() : List.<RexNode>of(junction)) {
      ranges.add(
          RelOptUtil.conjunctions(range).stream()
              .map(test -> bound(requireNonNull(parse((RexCall) test, test.getKind()))))
              .toList());
    }
    return new RangeCondition(operand(key.operand, key.order), key.order, List.copyOf(ranges));
  }

  /** The operands of an AND or an OR, in which neighbours that make {@link #ranges} are one. */
  List<RexNode> groupRanges(RexCall junction) {
    List<RexNode> operands = junction.getOperands();
    List<@Nullable Key> keys = new ArrayList<>();
    operands.forEach(operand -> keys.add(commonKey(operand, false)));
    List<RexNode> groups = new ArrayList<>();
    for (int from = 0, to = 1; from < operands.size(); from = to, to++) {
      while (to < operands.size()
          && keys.get(from) != null
          && Objects.equals(keys.get(from), keys.get(to))) {
        to++;
      }
      groups.add(
          to - from == 1
              ? operands.get(from)
              : junction.clone(junction.getType(), operands.subList(from, to)));
    }
    return groups;
  }

  /** The one expression that a predicate compares with literals, or null. */
  private @Nullable Key commonKey(RexNode predicate, boolean mayBeOr) {
    if (!(predicate instanceof RexCall call)) {
      return null;
    } else if (call.isA(SqlKind.AND) || (mayBeOr && call.isA(SqlKind.OR))) {
      Key first = commonKey(call.getOperands().get(0), false);
      return first != null
              && call.getOperands().stream()
                  .skip(1)
                  .allMatch(o -> first.equals(commonKey(o, false)))
          ? first
          : null;
    }
    Parsed parsed = OPERATORS.containsKey(call.getKind()) ? parse(call, call.getKind()) : null;
    return parsed != null
            && parsed.other instanceof RexLiteral literal
            && !literal.isNull()
            && translator.dependencies().isPure(call)
        ? parsed.key
        : null;
  }

  private @Nullable Parsed parse(RexCall call, SqlKind kind) {
    List<RexNode> operands = call.getOperands();
    if (operands.size() != 2
        || KeyTypes.order(operands.get(0).getType(), operands.get(1).getType()) == null) {
      return null;
    }
    boolean swap = translator.dependencies().isConstant(operands.get(0));
    RexNode left = uncast(operands.get(swap ? 1 : 0));
    RexNode right = uncast(operands.get(swap ? 0 : 1));
    Order order = KeyTypes.order(left.getType(), right.getType());
    if (order == Order.DECIMAL
        && right instanceof RexLiteral literal
        && literal.getValue() instanceof BigDecimal number
        && SqlTypeUtil.isIntType(left.getType())
        && isLong(number)) {
      boolean unsigned = left.getType().getSqlTypeName() == SqlTypeName.UBIGINT;
      order = !unsigned ? Order.INTEGER : number.signum() >= 0 ? Order.UNSIGNED : order;
    }
    return order == null
        ? null
        : new Parsed(
            new Key(left, order),
            requireNonNull(OPERATORS.get(swap ? kind.reverse() : kind)),
            right);
  }

  private Expression operand(RexNode node, Order order) {
    Expression value = translator.value(node);
    if (order == Order.DECIMAL) {
      return Conversions.toDecimal(value, node.getType());
    }
    return order == Order.FLOAT && !value.type().isFloatingPoint()
        ? ValueTypes.convert(value, ValueType.DOUBLE)
        : value;
  }

  private RangeCondition.Bound bound(Parsed parsed) {
    // Generated code has no literals of the unsigned types.
    Constant constant =
        parsed.other instanceof RexLiteral literal && KeyTypes.isUnsigned(literal.getType())
            ? Constant.of(ValueType.DECIMAL, literal.getValue())
            : translator.constant(parsed.other);
    return new RangeCondition.Bound(parsed.comparison, constant);
  }

  private RexNode uncast(RexNode operand) {
    if (operand instanceof RexCall cast
        && cast.isA(SqlKind.CAST)
        && cast.getOperands().size() == 1) {
      RexNode inner = cast.getOperands().get(0);
      if (CastEffect.of(inner.getType(), cast.getType()).keepsValues()
          || standsForItself(inner, cast.getType())) {
        return uncast(inner);
      }
    }
    return operand;
  }

  /**
   * Whether to compare with a number as it is written, where Calcite's cast of it would fail: to an
   * unsigned type, or to a decimal whose precision it has had to cut.
   */
  private boolean standsForItself(RexNode node, RelDataType type) {
    if (!(node instanceof RexLiteral literal
        && SqlTypeUtil.isExactNumeric(literal.getType())
        && literal.getValue() instanceof BigDecimal number)) {
      return false;
    }
    int widest =
        translator.codegen().typeFactory().getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    return switch (type.getSqlTypeName()) {
      case UBIGINT ->
          number.signum() >= 0
              && number.scale() == 0
              && number.unscaledValue().bitLength() <= Long.SIZE;
      case DECIMAL -> type.getPrecision() == widest && number.scale() <= type.getScale();
      default -> false;
    };
  }

  private static boolean isLong(BigDecimal number) {
    return BigDecimal.valueOf(number.longValue()).compareTo(number) == 0;
  }
}
