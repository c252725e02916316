package dev.sieve.optimizer.finetime;

import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.scalar.TimeFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.ConsList;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/** Rewrites the functions that can keep the digits of an exact time. */
final class ExactTimeCalls {
  private static final Set<SqlKind> ADDING = EnumSet.of(SqlKind.PLUS, SqlKind.CHECKED_PLUS);
  private static final Set<SqlKind> SUBTRACTING = EnumSet.of(SqlKind.MINUS, SqlKind.CHECKED_MINUS);

  private final ExactTimePlan plan;
  private final ExactTimeExpressions expressions;
  private final ExactTimes times;
  private final RexBuilder rex;

  ExactTimeCalls(ExactTimePlan plan, ExactTimeExpressions expressions) {
    this.plan = plan;
    this.expressions = expressions;
    this.times = plan.times();
    this.rex = times.rex();
  }

  /** The units below a millisecond get the digits that Calcite's function does not see. */
  RexNode extract(RexCall call) {
    RexNode unit = call.getOperands().get(0);
    RelDataType type = call.getOperands().get(1).getType();
    RexNode time = expressions.rewrite(call.getOperands().get(1));
    RexNode whole = call.clone(call.getType(), List.of(unit, times.rounded(time, type)));
    Object range = unit instanceof RexLiteral literal ? literal.getValue() : null;
    if (!ExactTimes.isExact(type, time.getType())
        || SqlTypeUtil.isInterval(type)
        || (range != TimeUnitRange.MICROSECOND && range != TimeUnitRange.NANOSECOND)) {
      return whole;
    }
    RexNode digits = times.integer(range == TimeUnitRange.MICROSECOND ? 3 : FineTimes.NANO_SCALE);
    return rex.makeCall(
        call.getType(),
        SqlStdOperatorTable.PLUS,
        List.of(whole, TimeFunction.DIGITS.call(rex, call.getType(), time, digits)));
  }

  /** Rewrites a call that counts the units of an exact time. Returns null for any other. */
  @Nullable RexNode count(RexCall call) {
    boolean micros = call.getOperator().equals(SqlLibraryOperators.UNIX_MICROS);
    if (!(micros || (call.isA(SqlKind.CAST) && SqlTypeUtil.isDecimal(call.getType())))) {
      return null;
    }
    RexNode operand = call.getOperands().get(0);
    if (!(micros || operand.getType().getSqlTypeName() == SqlTypeName.INTERVAL_SECOND)
        || !expressions.readsExact(operand)) {
      return null;
    }
    RexNode time = times.of(expressions.withDigits(operand));
    RexNode millis = micros ? times.call(TimeFunction.ROUND_DOWN, time, times.integer(3)) : time;
    RexNode unitsPerMilli = rex.makeExactLiteral(BigDecimal.ONE.movePointRight(micros ? 3 : -3));
    return rex.makeAbstractCast(
        call.getType(), rex.makeCall(SqlStdOperatorTable.MULTIPLY, millis, unitsPerMilli), false);
  }

  /** Rewrites a call that gives a time. Returns null if it is none that can keep digits. */
  @Nullable RexNode time(RexCall call, boolean digits) {
    if (call.isA(SqlKind.CASE) || call.isA(SqlKind.COALESCE)) {
      return choice(call, digits);
    } else if (call.isA(SqlKind.CAST) && call.operandCount() == 1) {
      return cast(call, digits);
    } else if ((call.isA(ADDING) || call.isA(SUBTRACTING)) && call.operandCount() == 2) {
      return sum(call, digits);
    } else if (!call.isA(SqlKind.CEIL)) {
      return null;
    }
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    RelDataType type = operands.get(0).getType();
    RexNode time = expressions.rewrite(operands.get(0));
    operands.set(
        0,
        ExactTimes.isExact(type, time.getType())
            ? times.rounded(times.call(TimeFunction.ROUND_UP, time), type)
            : time);
    return call.clone(call.getType(), operands);
  }

  private RexNode choice(RexCall call, boolean digits) {
    List<RexNode> operands =
        call.getOperands().stream().map(o -> expressions.visit(o, digits)).toList();
    if (operands.stream().noneMatch(o -> SqlTypeUtil.isDecimal(o.getType()))) {
      return call.clone(call.getType(), operands);
    }
    return call.clone(
        times.type(call.getType()),
        operands.stream().map(o -> SqlTypeUtil.isBoolean(o.getType()) ? o : times.of(o)).toList());
  }

  private @Nullable RexNode cast(RexCall cast, boolean digits) {
    RexNode operand = cast.getOperands().get(0);
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    SqlTypeName name = to.getSqlTypeName();
    // To compare a time with a zone and one without, Calcite casts both to whole seconds.
    boolean coarse = !SqlTypeUtil.isInterval(to) && to.getPrecision() < ExactTimes.MILLIS_PRECISION;
    if (coarse && !plan.hasMarkedCasts()) {
      return null;
    } else if (SqlTypeUtil.isCharacter(from)
        && digits
        && (name == SqlTypeName.TIME || name == SqlTypeName.TIMESTAMP)) {
      boolean timeOfDay = name == SqlTypeName.TIME;
      BigDecimal constant =
          operand instanceof RexLiteral literal && literal.getValue() instanceof NlsString text
              ? FineTimeSyntax.parse(text.getValue(), to)
              : null;
      TimeFunction parse = timeOfDay ? TimeFunction.OF_TIME_TEXT : TimeFunction.OF_TIMESTAMP_TEXT;
      return constant != null
          ? times.literal(constant)
          : times.call(parse, expressions.rewrite(operand), times.integer(times.scale()));
    }
    RexNode time = expressions.visit(operand, digits);
    if (!ExactTimes.isExact(from, time.getType())) {
      return cast.clone(to, List.of(time));
    }
    return from.getSqlTypeName() == name || SqlTypeUtil.isInterval(to)
        ? time
        : keepingFraction(cast, time, List.of());
  }

  private RexNode sum(RexCall call, boolean digits) {
    RexNode first = inZoneOf(call.getOperands().get(0), call.getOperands().get(1));
    RexNode second = inZoneOf(call.getOperands().get(1), call.getOperands().get(0));
    RelDataType leftType = first.getType();
    RelDataType rightType = second.getType();
    RexNode left = expressions.visit(first, digits);
    RexNode right = expressions.visit(second, digits);
    boolean leftExact = ExactTimes.isExact(leftType, left.getType());
    boolean rightExact = ExactTimes.isExact(rightType, right.getType());
    if (!leftExact && !rightExact) {
      return call.clone(call.getType(), List.of(left, right));
    }
    // Months differ in length, and a time of day wraps around.
    if ((ExactTimes.isTime(leftType) || SqlTypeUtil.isDate(leftType))
        && (ExactTimes.isTime(rightType) || SqlTypeUtil.isDate(rightType))
        && call.getType().getSqlTypeName() != SqlTypeName.TIME) {
      SqlOperator operator =
          call.isA(ADDING) ? SqlStdOperatorTable.PLUS : SqlStdOperatorTable.MINUS;
      return rex.makeCall(
          times.type(call.getType()), operator, List.of(times.of(left), times.of(right)));
    }
    RexNode shift = times.unrounded(right, rightType, expressions.column(), call.getOperator());
    return leftExact && !SqlTypeUtil.isInterval(call.getType())
        ? keepingFraction(call, left, List.of(shift))
        : call.clone(
            call.getType(),
            List.of(
                times.unrounded(left, leftType, expressions.column(), call.getOperator()), shift));
  }

  /** A zoned timestamp as the local time, if it is subtracted from a plain one or the reverse. */
  private RexNode inZoneOf(RexNode time, RexNode other) {
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType local = types.createSqlType(SqlTypeName.TIMESTAMP, ExactTimes.MILLIS_PRECISION);
    return time.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE
            && (other.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP
                || SqlTypeUtil.isDate(other.getType()))
        ? rex.makeAbstractCast(
            types.createTypeWithNullability(local, time.getType().isNullable()), time, false)
        : time;
  }

  /** A call that moves a time by whole milliseconds, applied to those, with the rest added back. */
  private RexNode keepingFraction(RexCall call, RexNode time, List<RexNode> others) {
    RexNode millis = times.rounded(time, call.getOperands().get(0).getType());
    RexNode moved = call.clone(call.getType(), ConsList.of(millis, others));
    return rex.makeCall(
        times.type(call.getType()),
        SqlStdOperatorTable.PLUS,
        List.of(times.of(moved), times.call(TimeFunction.FRACTION, time)));
  }
}
