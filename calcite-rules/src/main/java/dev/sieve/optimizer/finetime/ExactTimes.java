package dev.sieve.optimizer.finetime;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.list.WideDecimals;
import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.scalar.TimeFunction;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;

/**
 * Makes the expressions that convert between Calcite's times and exact ones.
 *
 * @param scale the digits beyond milliseconds that every exact time of the plan has, so that equal
 *     times are also equal as Java objects
 */
record ExactTimes(RexBuilder rex, int scale) {
  static final int MILLIS_PRECISION = 3;

  /** Any count of microseconds or nanoseconds that a long holds has this many digits. */
  private static final int DIGITS = 19;

  /** Whether Calcite counts the values of a type in milliseconds. */
  static boolean isTime(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> true;
      default -> SqlTypeName.DAY_INTERVAL_TYPES.contains(type.getSqlTypeName());
    };
  }

  /** Whether what had the first type in the original plan is now an exact time, or has one. */
  static boolean isExact(RelDataType declared, RelDataType now) {
    return NestedTimes.isNested(declared)
        ? NestedTimes.holdsTime(declared) && !NestedTimes.holdsTime(now)
        : isTime(declared) && SqlTypeUtil.isDecimal(now);
  }

  /** The type of an exact time that may be NULL if a value of this type may. */
  RelDataType type(RelDataType declared) {
    if (NestedTimes.isNested(declared)) {
      return new NestedTimes(this).type(declared);
    }
    RelDataTypeFactory types = rex.getTypeFactory();
    return types.createTypeWithNullability(
        WideDecimals.type(types, DIGITS, scale), declared.isNullable());
  }

  /** A time, which may be exact already, as an exact one. */
  RexNode of(RexNode time) {
    if (SqlTypeUtil.isDecimal(time.getType())) {
      return time;
    } else if (RexUtil.isNullLiteral(time, true)) {
      return rex.makeNullLiteral(type(time.getType()));
    } else if (NestedTimes.isNested(time.getType())) {
      return new NestedTimes(this)
          .apply(
              leaf -> TimeFunction.OF_MILLIS,
              integer(scale),
              time,
              time.getType(),
              type(time.getType()));
    } else if (time instanceof RexLiteral literal) {
      return literal(millis(requireNonNull(literal.getValueAs(Comparable.class))));
    } else if (time instanceof RexDynamicParam parameter
        && !SqlTypeUtil.isInterval(time.getType())) {
      return new RexDynamicParam(type(time.getType()), parameter.getIndex());
    }
    RexNode millis =
        SqlTypeUtil.isDate(time.getType())
            ? rex.makeCast(
                rex.getTypeFactory().createSqlType(SqlTypeName.TIMESTAMP), time, true, false)
            : time;
    return call(TimeFunction.OF_MILLIS, millis, integer(scale));
  }

  /** The exact value of what a literal or a search argument holds. */
  static BigDecimal millis(Comparable<?> held) {
    return DecimalVector.toDecimal(
        held instanceof Number number
            ? number
            : FineTimes.parse(held.toString(), held instanceof TimeString));
  }

  RexLiteral literal(BigDecimal millis) {
    BigDecimal value = millis.setScale(Math.max(scale, millis.stripTrailingZeros().scale()));
    int digits = Math.max(DIGITS, value.precision());
    return rex.makeExactLiteral(
        value, WideDecimals.type(rex.getTypeFactory(), digits, value.scale()));
  }

  /** An exact time as a value of the declared type. Any other expression stays as it is. */
  RexNode rounded(RexNode time, RelDataType declared) {
    if (!isExact(declared, time.getType())) {
      return time;
    }
    return NestedTimes.isNested(declared)
        ? new NestedTimes(this).apply(ExactTimes::rounding, integer(0), time, declared, declared)
        : rounding(declared).call(rex, declared, time);
  }

  private static TimeFunction rounding(RelDataType declared) {
    if (SqlTypeUtil.isInterval(declared)) {
      return TimeFunction.TO_INTERVAL;
    }
    return declared.getSqlTypeName() == SqlTypeName.TIME
        ? TimeFunction.TO_TIME
        : TimeFunction.TO_TIMESTAMP;
  }

  /**
   * As {@link #rounded}, but it fails on a value that would lose digits.
   *
   * @param user what would go on to compare the value
   */
  RexNode unrounded(RexNode time, RelDataType declared, String column, Object user) {
    if (!isExact(declared, time.getType())) {
      return time;
    }
    String type =
        switch (declared.getSqlTypeName()) {
          case TIME -> "TIME(3)";
          case TIMESTAMP -> "TIMESTAMP(3)";
          case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> "TIMESTAMP(3) WITH LOCAL TIME ZONE";
          default -> "INTERVAL DAY TO SECOND(3)";
        };
    String message =
        "Column \"%s\" has a value that is finer than a millisecond, and Calcite's %s would round it. %s"
            .formatted(
                column,
                user,
                NestedTimes.isNested(declared)
                    ? "Take the times out of it first"
                    : "To accept that, write CAST(\"%s\" AS %s)".formatted(column, type));
    RexNode text = rex.makeCharLiteral(new NlsString(message, "UTF-16LE", SqlCollation.IMPLICIT));
    return rounded(
        NestedTimes.isNested(declared)
            ? new NestedTimes(this)
                .apply(leaf -> TimeFunction.REQUIRE_MILLIS, text, time, declared, time.getType())
            : call(TimeFunction.REQUIRE_MILLIS, time, text),
        declared);
  }

  /** A call of a function that gives an exact time. */
  RexNode call(TimeFunction function, RexNode... operands) {
    return function.call(rex, type(operands[0].getType()), operands);
  }

  RexNode integer(int value) {
    return rex.makeExactLiteral(BigDecimal.valueOf(value));
  }
}
