package dev.sieve.codegen.expr;

import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.TruthValue;
import dev.sieve.runtime.expr.branch.Case;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.DecimalKernels;
import dev.sieve.runtime.expr.function.DoubleRounding;
import dev.sieve.runtime.expr.function.IntegerKernels;
import dev.sieve.runtime.expr.function.Kernel;
import dev.sieve.runtime.expr.function.NumeralKernels;
import dev.sieve.runtime.expr.function.TextKernels;
import dev.sieve.runtime.scalar.corrected.NumberFunctions;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.corrected.TextFunctions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the kernels of CAST. A value that does not fit goes to Calcite's function, for its error.
 */
final class Conversions {
  private final Translator translator;
  private final RoundingMode rounding;

  Conversions(Translator translator) {
    this.translator = translator;
    this.rounding = translator.codegen().typeFactory().getTypeSystem().roundingMode();
  }

  /** An exact number as a decimal, with the scale that it has. */
  static Expression toDecimal(Expression number, RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.UBIGINT
        ? new Call(
            ValueType.DECIMAL, List.of(number), Kernel.of(given -> DecimalVector.toDecimal(given)))
        : ValueTypes.convert(number, ValueType.DECIMAL);
  }

  /** Returns null if no kernel does this cast. */
  @Nullable Expression of(RexCall cast) {
    RexNode operand = cast.getOperands().get(0);
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    ValueType source = translator.typeOf(operand);
    ValueType type = translator.typeOf(cast);
    if (cast.getOperands().size() > 1 || type == ValueType.OBJECT) {
      return null;
    }
    Expression units = new Arithmetic(translator).wholeUnits(cast);
    Expression result;
    if (units != null) {
      result = units;
    } else if (source == ValueType.TEXT && SqlTypeUtil.isNumeric(to)) {
      result = numeral(operand, type, false);
    } else if (source == type
        && SqlTypeUtil.equalSansNullability(from, to)
        && (type != ValueType.DECIMAL || operand instanceof RexLiteral)) {
      result = translator.value(operand);
    } else if (SqlTypeUtil.isNumeric(from) && SqlTypeUtil.isNumeric(to)) {
      result = number(operand, to, type);
    } else if (source == ValueType.TEXT && type == ValueType.TEXT) {
      result = text(operand, to);
    } else if (ValueTypes.isExact(source) && SqlTypeUtil.isExactNumeric(from)) {
      result = digits(operand, to);
    } else {
      result = datetime(operand, to, type);
    }
    boolean primitive = type.compareTo(ValueType.DECIMAL) < 0;
    return result != null && primitive && from.isNullable() && !to.isNullable()
        ? new Call(type, List.of(result), IntegerKernels.zeroForNull(type))
        : result;
  }

  /** A SAFE_CAST of a string that spares most exceptions, or else null. */
  @Nullable Expression safe(RexCall cast) {
    RexNode operand = Fallback.hidden(cast.getOperands().get(0));
    RelDataType to = cast.getType();
    // The errors of the operand itself may be caught too.
    if (cast.getOperands().size() > 1
        || translator.typeOf(operand) != ValueType.TEXT
        || !Fallibility.isHarmless(operand)
        || !translator.dependencies().isPure(operand)) {
      return null;
    }
    ValueType type = translator.typeOf(cast);
    Expression numeral = SqlTypeUtil.isNumeric(to) ? numeral(operand, type, true) : null;
    boolean exact = SqlTypeUtil.isExactNumeric(to);
    if (numeral != null || !(exact || SqlTypeUtil.isDatetime(to)) || type == ValueType.OBJECT) {
      return numeral;
    }
    Expression text = translator.value(operand);
    Expression hopeless =
        new Call(ValueType.BOOLEAN, List.of(text), NumeralKernels.isHopeless(exact));
    return new Case(
        type,
        List.of(new Case.When(TruthValue.asCondition(hopeless), Constant.of(type, null))),
        new Fallback(translator).memoized(cast, 0, text));
  }

  private @Nullable Expression numeral(RexNode text, ValueType type, boolean safe) {
    Function<String, Number> calcite =
        switch (type) {
          case INT -> SqlFunctions::toInt;
          case LONG -> SqlFunctions::toLong;
          case DOUBLE -> SqlFunctions::toDouble;
          default -> null;
        };
    return calcite == null
        ? null
        : new Call(
            type, List.of(translator.value(text)), NumeralKernels.parse(type, safe, calcite));
  }

  private @Nullable Expression number(RexNode operand, RelDataType to, ValueType type) {
    ValueType source = translator.typeOf(operand);
    if (type == ValueType.DECIMAL) {
      return decimal(operand, to.getPrecision(), to.getScale());
    } else if (source == ValueType.OBJECT || type == ValueType.FLOAT) {
      return null;
    } else if (ValueTypes.common(source, type) == type) {
      return ValueTypes.convert(translator.value(operand), type);
    }
    Primitive primitive =
        Objects.requireNonNull(
            Primitive.ofBoxOr(translator.codegen().typeFactory().getJavaClass(to)));
    RoundingMode mode = rounding;
    UnaryOperator<Object> calcite =
        given -> Objects.requireNonNull(Primitive.integerCast(primitive, given, mode));
    Kernel kernel =
        source.isFloatingPoint()
            ? DoubleRounding.toInteger(type, mode)
                .orCall(given -> calcite.apply(NumberFunctions.finite((Number) given)))
            : (source == ValueType.DECIMAL
                    ? DecimalKernels.toInteger(type, mode)
                    : IntegerKernels.cast(type))
                .orCall(calcite);
    return new Call(type, List.of(translator.value(operand)), kernel);
  }

  private @Nullable Expression decimal(RexNode operand, int precision, int scale) {
    RoundingMode mode = rounding;
    boolean exact = SqlTypeUtil.isExactNumeric(operand.getType());
    if (precision < 0 || scale == RelDataType.SCALE_NOT_SPECIFIED) {
      return exact ? toDecimal(translator.value(operand), operand.getType()) : null;
    } else if (!exact) {
      UnaryOperator<Object> cast =
          given ->
              Objects.requireNonNull(
                  Primitive.fpDecimalCast(
                      NumberFunctions.finite((Number) given), precision, scale, mode));
      return new Call(
          ValueType.DECIMAL,
          List.of(translator.value(operand)),
          DoubleRounding.toDecimal(precision, scale, mode).orCall(cast));
    }
    UnaryOperator<Object> calcite =
        given ->
            Objects.requireNonNull(
                Primitive.decimalDecimalCast((BigDecimal) given, precision, scale, mode));
    return new Call(
        ValueType.DECIMAL,
        List.of(toDecimal(translator.value(operand), operand.getType())),
        scale < 0
            ? Kernel.of(calcite)
            : DecimalKernels.round(precision, scale, mode).orCall(calcite));
  }

  /** An exact number as text of any length, or else null. */
  private @Nullable Expression digits(RexNode number, RelDataType to) {
    return to.getSqlTypeName() == SqlTypeName.VARCHAR && to.getPrecision() < 0
        ? new Call(
            ValueType.TEXT,
            List.of(toDecimal(translator.value(number), number.getType())),
            NumeralKernels.print().orCall(given -> NumberFunctions.plainText((BigDecimal) given)))
        : null;
  }

  /** Calcite trusts a declared length, and pads or cuts only where the types say that it must. */
  private Expression text(RexNode operand, RelDataType to) {
    int length = to.getPrecision();
    int longer = SqlTypeUtil.comparePrecision(operand.getType().getPrecision(), length);
    boolean pads =
        to.getSqlTypeName() == SqlTypeName.CHAR
            && (longer < 0 || operand.getType().getSqlTypeName() == SqlTypeName.VARCHAR);
    Expression value = translator.value(operand);
    if (length < 0 || !(pads || longer > 0)) {
      return value;
    }
    return pads
        ? new Call(
            ValueType.TEXT,
            List.of(value),
            Kernel.of(given -> TextFunctions.truncateOrPad((String) given, length)))
        : new Call(
            ValueType.TEXT,
            List.of(value, Constant.of(ValueType.INT, 1), Constant.of(ValueType.INT, length)),
            TextKernels.substring()
                .orCall(given -> TextFunctions.truncate((String) given, length)));
  }

  private @Nullable Expression datetime(RexNode operand, RelDataType to, ValueType type) {
    SqlTypeName from = operand.getType().getSqlTypeName();
    Kernel kernel;
    if (from == SqlTypeName.DATE && to.getSqlTypeName() == SqlTypeName.TIMESTAMP) {
      kernel = IntegerKernels.unary(type, days -> days * DateTimeUtils.MILLIS_PER_DAY);
    } else if (from == SqlTypeName.TIMESTAMP && SqlTypeUtil.isDate(to)) {
      kernel =
          IntegerKernels.unary(type, millis -> Math.floorDiv(millis, DateTimeUtils.MILLIS_PER_DAY));
    } else if (translator.typeOf(operand) == ValueType.TEXT && SqlTypeUtil.isDate(to)) {
      kernel = Kernel.of(given -> DateTimeUtils.dateStringToUnixDate((String) given));
    } else {
      return null;
    }
    return new Call(type, List.of(translator.value(operand)), kernel);
  }
}
