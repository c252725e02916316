package dev.sieve.codegen.expr;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.DecimalDivision;
import dev.sieve.runtime.expr.function.DecimalKernels;
import dev.sieve.runtime.expr.function.DoubleKernels;
import dev.sieve.runtime.expr.function.DoubleRounding;
import dev.sieve.runtime.expr.function.IntegerKernels;
import dev.sieve.runtime.expr.function.Kernel;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlDatetimePlusOperator;
import org.apache.calcite.sql.fun.SqlDatetimeSubtractionOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Chooses the kernels of the operators on numbers, dates and times. */
final class Arithmetic {

  private static final Map<SqlOperator, DoubleUnaryOperator> OF_DOUBLE =
      Map.of(
          SqlStdOperatorTable.FLOOR, Math::floor,
          SqlStdOperatorTable.CEIL, Math::ceil,
          SqlStdOperatorTable.EXP, Math::exp,
          SqlStdOperatorTable.SIN, Math::sin,
          SqlStdOperatorTable.COS, Math::cos,
          SqlStdOperatorTable.LN, logarithm(Math.exp(1)),
          SqlStdOperatorTable.LOG10, logarithm(10));

  private final Translator translator;

  Arithmetic(Translator translator) {
    this.translator = translator;
  }

  /** Returns null if no kernel does this operator on these types. */
  @Nullable Expression binary(RexCall call) {
    List<RexNode> operands = call.getOperands();
    if (operands.size() != 2) {
      return null;
    } else if (!operands.stream().allMatch(operand -> SqlTypeUtil.isNumeric(operand.getType()))) {
      return SqlTypeUtil.isInterval(call.getType()) ? difference(call) : datetime(call);
    }
    ValueType type = translator.typeOf(call);
    ValueType common =
        ValueTypes.common(translator.typeOf(operands.get(0)), translator.typeOf(operands.get(1)));
    if (common != null && ValueTypes.isInteger(common) && call.isA(SqlKind.MOD)) {
      return type == translator.typeOf(operands.get(1))
          ? new Call(
              type, translator.values(operands), IntegerKernels.binary(type, (a, b) -> a % b))
          : null;
    }
    Kernel kernel =
        common != type
            ? null
            : switch (type) {
              case INT, LONG -> integers(call.getKind(), type);
              case FLOAT, DOUBLE ->
                  call.getOperator().equals(SqlStdOperatorTable.DIVIDE_INTEGER)
                      ? null
                      : doubles(call.getKind(), type);
              case DECIMAL -> decimals(call.getKind());
              default -> null;
            };
    return kernel == null
        ? null
        : new Call(
            type,
            translator.values(operands).stream()
                .map(
                    operand ->
                        ValueTypes.isInteger(type) ? operand : ValueTypes.convert(operand, type))
                .toList(),
            kernel);
  }

  /** ABS, or else negation. */
  @Nullable Expression unary(RexCall call, boolean abs) {
    ValueType type = translator.typeOf(call);
    RexNode operand = call.getOperands().get(0);
    LongUnaryOperator exact = abs ? Math::abs : a -> -a;
    Kernel kernel =
        type != translator.typeOf(operand) || !SqlTypeUtil.isNumeric(operand.getType())
            ? null
            : switch (type) {
              case INT, LONG -> IntegerKernels.unary(type, exact);
              case FLOAT, DOUBLE -> DoubleKernels.unary(type, abs ? Math::abs : a -> -a);
              case DECIMAL ->
                  DecimalKernels.unary(exact)
                      .orCall(
                          given ->
                              abs ? ((BigDecimal) given).abs() : ((BigDecimal) given).negate());
              default -> null;
            };
    return kernel == null ? null : new Call(type, List.of(translator.value(operand)), kernel);
  }

  /** ROUND, which rounds half up, or TRUNCATE, which rounds down. */
  @Nullable Expression round(RexCall call, RoundingMode mode) {
    List<RexNode> operands = call.getOperands();
    ValueType type = translator.typeOf(call);
    Integer digits = operands.size() == 1 ? Integer.valueOf(0) : Functions.integer(operands.get(1));
    if (digits == null || type != translator.typeOf(operands.get(0))) {
      return null;
    }
    boolean cuts = mode == RoundingMode.DOWN;
    UnaryOperator<Object> decimal =
        given ->
            cuts
                ? SqlFunctions.struncate((BigDecimal) given, digits)
                : SqlFunctions.sround((BigDecimal) given, digits);
    DoubleUnaryOperator approximate =
        a -> cuts ? SqlFunctions.struncate(a, digits) : SqlFunctions.sround(a, digits);
    LongUnaryOperator whole =
        a -> cuts ? SqlFunctions.struncate(a, digits) : SqlFunctions.sround(a, digits);
    Kernel kernel =
        switch (type) {
          case INT, LONG -> IntegerKernels.unary(type, digits >= 0 ? a -> a : whole);
          case DOUBLE -> DoubleRounding.round(digits, mode, approximate);
          case DECIMAL ->
              digits < 0
                  ? Kernel.of(decimal)
                  : DecimalKernels.round(Integer.MAX_VALUE, digits, mode).orCall(decimal);
          default -> null;
        };
    return kernel == null
        ? null
        : new Call(type, List.of(translator.value(operands.get(0))), kernel);
  }

  /** FLOOR or CEIL of a DECIMAL, or null for any other call. */
  @Nullable Expression ofDecimal(RexCall call) {
    SqlOperator operator = call.getOperator();
    boolean floor = operator.equals(SqlStdOperatorTable.FLOOR);
    if (!(floor || operator.equals(SqlStdOperatorTable.CEIL))
        || call.getOperands().size() != 1
        || translator.typeOf(call) != ValueType.DECIMAL
        || translator.typeOf(call.getOperands().get(0)) != ValueType.DECIMAL) {
      return null;
    }
    RoundingMode mode = floor ? RoundingMode.FLOOR : RoundingMode.CEILING;
    return new Call(
        ValueType.DECIMAL,
        translator.values(call.getOperands()),
        DecimalKernels.round(Integer.MAX_VALUE, 0, mode)
            .orCall(given -> ((BigDecimal) given).setScale(0, mode)));
  }

  /** A mathematical function of one DOUBLE, or null for any other call. */
  @Nullable Expression ofDouble(RexCall call) {
    List<RexNode> operands = call.getOperands();
    SqlOperator operator = call.getOperator();
    if (operands.isEmpty()
        || translator.typeOf(call) != ValueType.DOUBLE
        || translator.typeOf(operands.get(0)) != ValueType.DOUBLE) {
      return null;
    }
    DoubleUnaryOperator function = operands.size() == 1 ? OF_DOUBLE.get(operator) : null;
    if (operator.equals(SqlStdOperatorTable.POWER)
        && operands.get(1) instanceof RexLiteral literal
        && literal.getValue() instanceof Number number) {
      double exponent = number.doubleValue();
      function = a -> Math.pow(a, exponent);
    }
    return function == null
        ? null
        : new Call(
            ValueType.DOUBLE,
            List.of(translator.value(operands.get(0))),
            DoubleKernels.partial(function));
  }

  private static DoubleUnaryOperator logarithm(double base) {
    double divisor = Math.log(base);
    return a -> a > 0 ? Math.log(a) / divisor : requireNonNull(SqlFunctions.log(a, base, false));
  }

  /** The milliseconds from one date or timestamp to another of its type, or else null. */
  private @Nullable Expression difference(RexCall call) {
    SqlTypeName end = call.getOperands().get(0).getType().getSqlTypeName();
    long unit = end == SqlTypeName.DATE ? DateTimeUtils.MILLIS_PER_DAY : 1;
    return call.getOperator() instanceof SqlDatetimeSubtractionOperator
            && (end == SqlTypeName.DATE || end == SqlTypeName.TIMESTAMP)
            && end == call.getOperands().get(1).getType().getSqlTypeName()
            && SqlTypeName.DAY_INTERVAL_TYPES.contains(call.getType().getSqlTypeName())
        ? new Call(
            ValueType.LONG,
            translator.values(call.getOperands()),
            IntegerKernels.binary(ValueType.LONG, (a, b) -> (a - b) * unit))
        : null;
  }

  /** TIMESTAMPDIFF in a unit of fixed length is {@code CAST(REINTERPRET(interval) / millis)}. */
  @Nullable Expression wholeUnits(RexCall cast) {
    ValueType type = translator.typeOf(cast);
    if (!(cast.getOperands().get(0) instanceof RexCall quotient
        && quotient.getOperator().equals(SqlStdOperatorTable.DIVIDE_INTEGER)
        && quotient.getOperands().get(0) instanceof RexCall millis
        && millis.isA(SqlKind.REINTERPRET)
        && SqlTypeName.DAY_INTERVAL_TYPES.contains(
            millis.getOperands().get(0).getType().getSqlTypeName())
        && quotient.getOperands().get(1) instanceof RexLiteral literal
        && literal.getValue() instanceof BigDecimal unit
        && unit.signum() > 0
        && unit.scale() == 0
        && (type == ValueType.INT || type == ValueType.LONG)
        && SqlTypeUtil.isIntType(cast.getType())
        && translator.typeOf(millis.getOperands().get(0)) == ValueType.LONG)) {
      return null;
    }
    long length = unit.longValueExact();
    Primitive primitive = type == ValueType.INT ? Primitive.INT : Primitive.LONG;
    Expression units =
        new Call(
            ValueType.LONG,
            List.of(translator.value(millis.getOperands().get(0))),
            IntegerKernels.unary(ValueType.LONG, a -> a / length));
    return new Call(
        type,
        List.of(units),
        IntegerKernels.cast(type)
            .orCall(
                given ->
                    requireNonNull(Primitive.integerCast(primitive, given, RoundingMode.DOWN))));
  }

  private static @Nullable Kernel integers(SqlKind kind, ValueType type) {
    return switch (kind) {
      case PLUS -> IntegerKernels.add(type);
      case MINUS -> IntegerKernels.subtract(type);
      case TIMES -> IntegerKernels.multiply(type);
      case DIVIDE -> IntegerKernels.binary(type, (a, b) -> a / b);
      case CHECKED_PLUS -> checked(type, Math::addExact, Math::addExact);
      case CHECKED_MINUS -> checked(type, Math::subtractExact, Math::subtractExact);
      case CHECKED_TIMES -> checked(type, Math::multiplyExact, Math::multiplyExact);
      case CHECKED_DIVIDE ->
          checked(type, SqlFunctions::checkedDivide, SqlFunctions::checkedDivide);
      default -> null;
    };
  }

  private static Kernel checked(ValueType type, IntBinaryOperator ints, LongBinaryOperator longs) {
    return IntegerKernels.binary(
        type, type == ValueType.LONG ? longs : (a, b) -> ints.applyAsInt((int) a, (int) b));
  }

  private static @Nullable Kernel doubles(SqlKind kind, ValueType type) {
    return switch (kind) {
      case PLUS -> DoubleKernels.add(type);
      case MINUS -> DoubleKernels.subtract(type);
      case TIMES -> DoubleKernels.multiply(type);
      case DIVIDE -> DoubleKernels.divide(type);
      default -> null;
    };
  }

  private static @Nullable Kernel decimals(SqlKind kind) {
    return switch (kind) {
      case PLUS -> DecimalKernels.add().orCall(boxed(BigDecimal::add));
      case MINUS -> DecimalKernels.subtract().orCall(boxed(BigDecimal::subtract));
      case TIMES -> DecimalKernels.multiply().orCall(boxed(BigDecimal::multiply));
      case DIVIDE -> DecimalDivision.kernel().orCall(boxed(SqlFunctions::divide));
      default -> null;
    };
  }

  private static BinaryOperator<Object> boxed(BinaryOperator<BigDecimal> function) {
    return (a, b) -> function.apply((BigDecimal) a, (BigDecimal) b);
  }

  /** A date or a timestamp, plus or minus an interval. */
  private @Nullable Expression datetime(RexCall call) {
    SqlTypeName start = call.getOperands().get(0).getType().getSqlTypeName();
    SqlTypeName interval = call.getOperands().get(1).getType().getSqlTypeName();
    boolean plus = call.getOperator() instanceof SqlDatetimePlusOperator;
    ValueType type = translator.typeOf(call);
    if (!(plus || call.getOperator() instanceof SqlDatetimeSubtractionOperator)
        || start != call.getType().getSqlTypeName()
        || !(start == SqlTypeName.DATE || start == SqlTypeName.TIMESTAMP)
        || !SqlTypeName.INTERVAL_TYPES.contains(interval)
        || type == ValueType.OBJECT) {
      return null;
    }
    int sign = plus ? 1 : -1;
    LongBinaryOperator function;
    if (SqlTypeName.YEAR_INTERVAL_TYPES.contains(interval)) {
      function =
          start == SqlTypeName.DATE
              ? (a, b) -> DateTimeUtils.addMonths((int) a, sign * (int) b)
              : (a, b) -> DateTimeUtils.addMonths(a, sign * (int) b);
    } else {
      function =
          start == SqlTypeName.DATE
              ? (a, b) -> a + sign * (b / DateTimeUtils.MILLIS_PER_DAY)
              : (a, b) -> a + sign * b;
    }
    return new Call(
        type, translator.values(call.getOperands()), IntegerKernels.binary(type, function));
  }
}
