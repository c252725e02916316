package dev.sieve.scalar.corrected;

import com.google.common.base.Ascii;
import dev.sieve.runtime.scalar.corrected.TimeFunctions;
import dev.sieve.scalar.InternalFunction;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of times that Calcite gets wrong. It subtracts days from milliseconds, counts
 * months backwards one too far, adds months to a zoned timestamp as if it were a date, and rounds a
 * time before 1970 up. It cannot scale an interval by a fraction, nor round one.
 */
record TimeCorrections(RexBuilder rex, Corrections corrections) {
  private static final int MILLIS_PRECISION = 3;

  private static final Set<TimeUnitRange> WITHIN_DAY =
      Set.of(TimeUnitRange.HOUR, TimeUnitRange.MINUTE, TimeUnitRange.SECOND);

  /** These take the day of a timestamp by a division that rounds toward 1970. */
  private static final Set<SqlOperator> OF_DAY =
      Set.of(
          SqlStdOperatorTable.LAST_DAY,
          SqlLibraryOperators.DAYNAME,
          SqlLibraryOperators.MONTHNAME,
          SqlLibraryOperators.DATE);

  /** Returns null if the call is right as it is. */
  @Nullable RexNode of(RexCall call) {
    RexNode first = call.operands.get(0);
    if (call.operands.size() == 1) {
      return unary(call, first);
    } else if (call.operands.size() > 2) {
      return null;
    }
    RexNode second = call.operands.get(1);
    if (call.isA(SqlKind.EXTRACT) || call.op.equals(SqlLibraryOperators.DATE_PART)) {
      return extract(call, first, second);
    } else if (is(first, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
        && call.op.getName().equals("TO_CHAR")) {
      return call.clone(call.getType(), List.of(timestamp(first), second));
    }
    return switch (call.getKind()) {
      case PLUS, CHECKED_PLUS ->
          SqlTypeUtil.isInterval(first.getType())
              ? shift(call, second, first, false)
              : shift(call, first, second, false);
      case MINUS, CHECKED_MINUS ->
          SqlTypeUtil.isDatetime(second.getType())
              ? difference(call, first, second)
              : shift(call, first, second, true);
      case TIMES, CHECKED_TIMES ->
          SqlTypeUtil.isInterval(second.getType())
              ? scale(call, "multiply", second, first)
              : scale(call, "multiply", first, second);
      case DIVIDE, CHECKED_DIVIDE -> scale(call, "divide", first, second);
      case FLOOR, CEIL -> round(call, first, second);
      default -> null;
    };
  }

  /** Of a zoned timestamp, Calcite takes the hour in UTC, and the epoch from the local time. */
  private @Nullable RexNode extract(RexCall call, RexNode unit, RexNode time) {
    if (!is(time, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
        || !(unit instanceof RexLiteral literal)) {
      return null;
    }
    Object name =
        SqlTypeUtil.isCharacter(unit.getType())
            ? literal.getValueAs(String.class)
            : literal.getValue();
    RexNode local = timestamp(time);
    RexNode plain =
        Ascii.equalsIgnoreCase(String.valueOf(name), "EPOCH")
            ? rex.makeCall(local.getType(), InternalFunction.OPAQUE, List.of(time))
            : local;
    return call.clone(call.getType(), List.of(unit, plain));
  }

  private @Nullable RexNode unary(RexCall call, RexNode operand) {
    SqlIntervalQualifier interval = operand.getType().getIntervalQualifier();
    if (interval != null && (call.isA(SqlKind.FLOOR) || call.isA(SqlKind.CEIL))) {
      RexNode unit = rex.makeBigintLiteral(interval.getStartUnit().multiplier);
      String method = call.isA(SqlKind.FLOOR) ? "floor" : "ceil";
      return StandIn.replace(rex, call, TimeFunctions.class, method, List.of(operand, unit));
    } else if (is(operand, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
        && OF_DAY.contains(call.op)
        && !call.op.equals(SqlLibraryOperators.DATE)) {
      return unary(call, timestamp(operand));
    } else if (!is(operand, SqlTypeName.TIMESTAMP)) {
      return null;
    } else if (call.op.equals(SqlLibraryOperators.UNIX_SECONDS)) {
      RexNode second = rex.makeFlag(TimeUnitRange.SECOND);
      RexNode whole =
          rex.makeCall(operand.getType(), SqlStdOperatorTable.FLOOR, List.of(operand, second));
      return call.clone(call.getType(), List.of(whole));
    } else if (!OF_DAY.contains(call.op)) {
      return null;
    }
    RexNode day = cast(operand, rex.getTypeFactory().createSqlType(SqlTypeName.DATE));
    return call.op.equals(SqlLibraryOperators.DATE)
        ? rex.ensureType(call.getType(), day, false)
        : call.clone(call.getType(), List.of(day));
  }

  /**
   * Calcite rounds a date's days as if they were milliseconds, and a time up to 24:00. And it
   * rounds a zoned timestamp's local time, and then takes the result for one in UTC.
   */
  private @Nullable RexNode round(RexCall call, RexNode time, RexNode unit) {
    if (is(time, SqlTypeName.DATE)
        && unit instanceof RexLiteral flag
        && flag.getValue() instanceof TimeUnitRange range
        && WITHIN_DAY.contains(range)) {
      return rex.ensureType(call.getType(), time, false);
    } else if (is(time, SqlTypeName.TIME) && call.isA(SqlKind.CEIL)) {
      return StandIn.call(rex, call.getType(), TimeFunctions.class, "timeOfDay", call);
    } else if (!is(time, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE)) {
      return null;
    }
    RexNode local = timestamp(time);
    return cast(call.clone(local.getType(), List.of(local, unit)), call.getType());
  }

  /** Months are those of the connection's zone, or for a timestamp with its own zone, of UTC. */
  private @Nullable RexNode shift(RexCall call, RexNode time, RexNode months, boolean back) {
    if (months.getType().getSqlTypeName().getFamily() != SqlTypeFamily.INTERVAL_YEAR_MONTH) {
      return null;
    } else if (is(time, SqlTypeName.TIMESTAMP_TZ)) {
      RexNode signed = back ? rex.makeCall(SqlStdOperatorTable.UNARY_MINUS, months) : months;
      return StandIn.call(rex, call.getType(), TimeFunctions.class, "addMonths", time, signed);
    } else if (!is(time, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE)) {
      return null;
    }
    RexNode local = timestamp(time);
    RelDataType type =
        rex.getTypeFactory().createTypeWithNullability(local.getType(), call.type.isNullable());
    SqlOperator shift = back ? SqlStdOperatorTable.MINUS_DATE : SqlStdOperatorTable.DATETIME_PLUS;
    return cast(rex.makeCall(type, shift, List.of(local, months)), call.getType());
  }

  private @Nullable RexNode difference(RexCall call, RexNode end, RexNode start) {
    boolean months = call.type.getSqlTypeName().getFamily() == SqlTypeFamily.INTERVAL_YEAR_MONTH;
    boolean alike = end.getType().getSqlTypeName() == start.getType().getSqlTypeName();
    if (!hasDay(end) || !hasDay(start) || (alike && !months)) {
      return null;
    }
    List<RexNode> operands =
        alike && is(end, SqlTypeName.DATE)
            ? List.of(end, start)
            : List.of(timestamp(end), timestamp(start));
    return months
        ? StandIn.replace(rex, call, TimeFunctions.class, "monthsBetween", operands)
        : rex.makeCall(call.getType(), SqlStdOperatorTable.MINUS_DATE, operands);
  }

  private @Nullable RexNode scale(RexCall call, String method, RexNode interval, RexNode number) {
    return SqlTypeUtil.isInterval(interval.getType())
            && SqlTypeUtil.isInterval(call.getType())
            && SqlTypeUtil.isNumeric(number.getType())
            && !SqlTypeName.INT_TYPES.contains(number.getType().getSqlTypeName())
        ? StandIn.call(rex, call.getType(), TimeFunctions.class, method, interval, number)
        : null;
  }

  private RexNode timestamp(RexNode time) {
    return is(time, SqlTypeName.TIMESTAMP)
        ? time
        : cast(time, rex.getTypeFactory().createSqlType(SqlTypeName.TIMESTAMP, MILLIS_PRECISION));
  }

  private RexNode cast(RexNode value, RelDataType type) {
    RelDataType target =
        rex.getTypeFactory().createTypeWithNullability(type, value.getType().isNullable());
    RexCall cast = (RexCall) rex.makeAbstractCast(target, value, false);
    return Objects.requireNonNullElse(new CastCorrections(rex, corrections).of(cast), cast);
  }

  private static boolean hasDay(RexNode time) {
    return is(time, SqlTypeName.DATE)
        || is(time, SqlTypeName.TIMESTAMP)
        || is(time, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
  }

  private static boolean is(RexNode value, SqlTypeName type) {
    return value.getType().getSqlTypeName() == type;
  }
}
