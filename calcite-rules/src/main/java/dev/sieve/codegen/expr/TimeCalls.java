package dev.sieve.codegen.expr;

import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_DAY;
import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_HOUR;
import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_SECOND;

import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.function.Call;
import dev.sieve.runtime.expr.function.DateFields;
import dev.sieve.runtime.expr.function.IntegerKernels;
import dev.sieve.runtime.expr.function.TextKernels;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the kernels that take dates and times apart, truncate them and format them.
 *
 * <p>Timestamps seldom repeat, but most of these functions see only their day or their hour. Such a
 * function stays Calcite's, and is computed once for each day or hour.
 */
final class TimeCalls {
  private static final Set<TimeUnit> DATE_FIELDS =
      EnumSet.of(
          TimeUnit.MILLENNIUM,
          TimeUnit.CENTURY,
          TimeUnit.DECADE,
          TimeUnit.YEAR,
          TimeUnit.ISOYEAR,
          TimeUnit.QUARTER,
          TimeUnit.MONTH,
          TimeUnit.WEEK,
          TimeUnit.DAY,
          TimeUnit.DOW,
          TimeUnit.ISODOW,
          TimeUnit.DOY);
  private static final Map<TimeUnit, TimeUnit> TIME_FIELD_TO_PERIOD =
      Map.of(
          TimeUnit.HOUR, TimeUnit.DAY,
          TimeUnit.MINUTE, TimeUnit.HOUR,
          TimeUnit.SECOND, TimeUnit.MINUTE);

  private static final Set<SqlOperator> TRUNCATIONS =
      Set.of(
          SqlStdOperatorTable.FLOOR,
          SqlLibraryOperators.DATE_TRUNC,
          SqlLibraryOperators.DATETIME_TRUNC,
          SqlLibraryOperators.TIMESTAMP_TRUNC);
  private static final Set<SqlOperator> OF_THE_DAY =
      Set.of(
          SqlStdOperatorTable.LAST_DAY,
          SqlLibraryOperators.DAYNAME,
          SqlLibraryOperators.MONTHNAME,
          SqlLibraryOperators.DATE);

  /** The groups of a format are its date, its hour, and its minutes and seconds. */
  private static final Pattern TO_CHAR_FORMAT =
      Pattern.compile(
          "(?i)((?:YYYY|IYYY|YY|MONTH|MON|MM|DDD|DD|DAY|DY|IW|WW|Q|[-/., ])*+)(?:(HH24)(:MI(?::SS)?)?)?");

  private static final Pattern PERCENT_FORMAT =
      Pattern.compile("((?:%[YymdeFBbAajQUWVGu]|[-/., T])*+)(?:(%H)(:%M(?::%S)?)?)?");

  private final Translator translator;

  TimeCalls(Translator translator) {
    this.translator = translator;
  }

  /** Returns null if it is none of these functions, or has no kernel for its types. */
  @Nullable Expression of(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.EXTRACT) || operator.equals(SqlLibraryOperators.DATE_PART)) {
      return extract(call);
    } else if (operands.size() == 2 && operator.equals(SqlLibraryOperators.FORMAT_DATETIME)) {
      return format(call, 1, PERCENT_FORMAT);
    } else if (operands.isEmpty() || !isTimestamp(operands.get(0))) {
      return null;
    } else if (operator.equals(SqlLibraryOperators.TO_CHAR)
        || operator.equals(SqlLibraryOperators.TO_CHAR_PG)) {
      return format(call, 0, TO_CHAR_FORMAT);
    } else if (OF_THE_DAY.contains(operator) && operands.size() == 1) {
      return per(MILLIS_PER_DAY, call, 0);
    }
    return TRUNCATIONS.contains(operator) && operands.size() == 2 ? truncate(call) : null;
  }

  private @Nullable Expression extract(RexCall call) {
    RexNode operand = call.getOperands().get(1);
    SqlTypeName from = operand.getType().getSqlTypeName();
    String name = Functions.text(call.getOperands().get(0));
    TimeUnit unit =
        name == null
            ? unit(call.getOperands().get(0))
            : SqlIntervalQualifier.stringToDatePartTimeUnit(name);
    if (unit == null || translator.typeOf(call) != ValueType.LONG) {
      return null;
    }
    TimeUnit period = TIME_FIELD_TO_PERIOD.get(unit);
    LongUnaryOperator function;
    if (DATE_FIELDS.contains(unit) && from == SqlTypeName.DATE) {
      function = DateFields.extractor(TimeUnitRange.of(unit, null));
    } else if (DATE_FIELDS.contains(unit) && from == SqlTypeName.TIMESTAMP) {
      function =
          DateFields.extractor(TimeUnitRange.of(unit, null))
              .compose(millis -> Math.floorDiv(millis, MILLIS_PER_DAY));
    } else if (period != null && (from == SqlTypeName.TIMESTAMP || from == SqlTypeName.TIME)) {
      long modulus = period.multiplier.longValue();
      long length = unit.multiplier.longValue();
      function = millis -> Math.floorMod(millis, modulus) / length;
    } else {
      return null;
    }
    return mapped(operand, function);
  }

  private @Nullable Expression truncate(RexCall call) {
    TimeUnit unit = unit(call.getOperands().get(1));
    if (unit == null || !isTimestamp(call)) {
      return null;
    } else if (unit == TimeUnit.DAY
        || (TIME_FIELD_TO_PERIOD.containsKey(unit) && !call.isA(SqlKind.DATE_TRUNC))) {
      return floor(call.getOperands().get(0), unit.multiplier.longValue());
    }
    return DATE_FIELDS.contains(unit) ? per(MILLIS_PER_DAY, call, 0) : null;
  }

  /** A format with minutes is two: one of the hour, and one of the second within any hour. */
  private @Nullable Expression format(RexCall call, int time, Pattern formats) {
    String format = Functions.text(call.getOperands().get(1 - time));
    Matcher parts = format == null ? null : formats.matcher(format);
    if (format == null
        || parts == null
        || !parts.matches()
        || !isTimestamp(call.getOperands().get(time))) {
      return null;
    } else if (parts.group(3) == null) {
      return per(parts.group(2) == null ? MILLIS_PER_DAY : MILLIS_PER_HOUR, call, time);
    }
    Expression hour =
        per(MILLIS_PER_HOUR, withFormat(call, time, format.substring(0, parts.end(2))), time);
    Expression second =
        mapped(
            call.getOperands().get(time),
            millis ->
                Math.floorMod(millis, MILLIS_PER_HOUR) / MILLIS_PER_SECOND * MILLIS_PER_SECOND);
    Expression rest =
        new Fallback(translator).memoized(withFormat(call, time, parts.group(3)), time, second);
    return new Call(
        ValueType.TEXT, List.of(hour, rest), TextKernels.concat().orCall((a, b) -> (String) a + b));
  }

  private RexCall withFormat(RexCall call, int time, String format) {
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    operands.set(1 - time, translator.rex().makeLiteral(format));
    return call.clone(call.getType(), operands);
  }

  /** A call that has one value for all timestamps of a period. */
  private Expression per(long period, RexCall call, int time) {
    return new Fallback(translator)
        .memoized(call, time, floor(call.getOperands().get(time), period));
  }

  private Expression floor(RexNode timestamp, long period) {
    // Division by a constant is a multiplication.
    return period == MILLIS_PER_DAY
        ? mapped(timestamp, millis -> millis - Math.floorMod(millis, MILLIS_PER_DAY))
        : mapped(timestamp, millis -> millis - Math.floorMod(millis, period));
  }

  private Expression mapped(RexNode time, LongUnaryOperator function) {
    return new Call(
        ValueType.LONG,
        List.of(translator.value(time)),
        IntegerKernels.unary(ValueType.LONG, function));
  }

  private boolean isTimestamp(RexNode node) {
    return node.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP
        && translator.typeOf(node) == ValueType.LONG;
  }

  private static @Nullable TimeUnit unit(RexNode flag) {
    return flag instanceof RexLiteral literal && literal.getValue() instanceof TimeUnitRange range
        ? range.startUnit
        : null;
  }
}
