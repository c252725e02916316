package dev.sieve.scalar;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The functions between Calcite's times and exact ones, which are decimals of milliseconds. Each is
 * NULL if an operand is.
 */
public enum TimeFunction {
  /** Stands for its first operand until the plan is rewritten. The second has all the digits. */
  LITERAL,
  /** Stands for its first operand until the plan is rewritten. The second is the precision. */
  EXPLICIT_CAST,
  /** The exact time of the scale that the second operand gives. */
  OF_MILLIS,
  OF_TIMESTAMP_TEXT,
  OF_TIME_TEXT,
  /** Rounds down, which keeps a time before 1970 within its second. */
  TO_TIMESTAMP,
  TO_TIME,
  /** Rounds toward zero. */
  TO_INTERVAL,
  /** The next whole millisecond, unless the time is one. */
  ROUND_UP,
  /** Keeps as many digits of a millisecond as the second operand says. */
  ROUND_DOWN,
  /** What a time has beyond its millisecond. */
  FRACTION,
  /** As many digits of that as the second operand says, as a whole number. */
  DIGITS,
  /** The time if it is a whole millisecond. Otherwise it fails, with the second operand's text. */
  REQUIRE_MILLIS,
  /**
   * A time for a result set. Its whole part is its millisecond, which is all that Avatica reads,
   * and the magnitude of its fraction is the rest. Only before 1970 does that differ from the time.
   */
  TO_RESULT,

  /**
   * A copy of a row, an array or a map, with a function applied to the times at one place in it.
   * The function's name and its second operand follow, and then each step to that place: the index
   * of a field, {@link #ITEMS} or {@link #KEYS}.
   */
  INSIDE;

  /** The step to the items of an array, or to the values of a map. */
  public static final int ITEMS = -1;

  /** The step to the keys of a map. */
  public static final int KEYS = -2;

  private static final int FIRST_STEP = 3;

  /** The value for operands that are not NULL. Generated code calls it. */
  public Object apply(Object[] operands) {
    Object first = operands[0];
    return switch (this) {
      case LITERAL, EXPLICIT_CAST -> first;
      case INSIDE -> valueOf(operands[1].toString()).inside(first, operands, FIRST_STEP);
      case OF_MILLIS -> withScale(first, (Integer) operands[1]);
      case OF_TIMESTAMP_TEXT, OF_TIME_TEXT ->
          withScale(FineTimes.parse(first.toString(), this == OF_TIME_TEXT), (Integer) operands[1]);
      default -> ofExact(DecimalVector.toDecimal(first), operands);
    };
  }

  private Object inside(Object value, Object[] operands, int at) {
    if (at == operands.length) {
      return apply(new Object[] {value, operands[FIRST_STEP - 1]});
    }
    int step = (Integer) operands[at];
    UnaryOperator<@Nullable Object> next =
        part -> part == null ? null : inside(part, operands, at + 1);
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach(
          (key, item) ->
              copy.put(
                  step == KEYS ? next.apply(key) : key, step == KEYS ? item : next.apply(item)));
      return copy;
    }
    @Nullable Object[] parts =
        value instanceof Object[] fields
            ? Arrays.copyOf(fields, fields.length, Object[].class)
            : ((Collection<?>) value).toArray();
    for (int i = 0; i < parts.length; i++) {
      parts[i] = step == ITEMS || step == i ? next.apply(parts[i]) : parts[i];
    }
    return value instanceof Object[] ? parts : new ArrayList<>(Arrays.asList(parts));
  }

  private Object ofExact(BigDecimal time, Object[] operands) {
    BigDecimal millis = time.setScale(0, RoundingMode.FLOOR);
    return switch (this) {
      case TO_TIMESTAMP -> Long.valueOf(millis.longValue());
      case TO_TIME -> Integer.valueOf(millis.intValue());
      case TO_INTERVAL -> Long.valueOf(time.longValue());
      case ROUND_UP -> time.setScale(0, RoundingMode.CEILING);
      case ROUND_DOWN ->
          withScale(time.setScale((Integer) operands[1], RoundingMode.FLOOR), time.scale());
      case FRACTION -> time.subtract(millis);
      case DIGITS ->
          Long.valueOf(time.subtract(millis).movePointRight((Integer) operands[1]).longValue());
      case TO_RESULT -> time.signum() >= 0 ? time : millis.subtract(time.subtract(millis));
      default -> {
        if (time.compareTo(millis) != 0) {
          throw new SieveException(SieveException.Reason.BAD_INPUT, operands[1].toString());
        }
        yield time;
      }
    };
  }

  /** The number at this scale, or at the least that holds it. */
  private static BigDecimal withScale(Object number, int scale) {
    BigDecimal value = DecimalVector.toDecimal(number);
    return value.setScale(
        value.scale() <= scale ? scale : Math.max(scale, value.stripTrailingZeros().scale()));
  }

  boolean canFail() {
    return this == OF_TIMESTAMP_TEXT
        || this == OF_TIME_TEXT
        || this == REQUIRE_MILLIS
        || this == INSIDE;
  }

  /** A call that gives this type, which is nullable if an operand is. */
  public RexNode call(RexBuilder rex, RelDataType type, RexNode... operands) {
    return rex.makeCall(
        TimeOperator.of(this, rex.getTypeFactory().createTypeWithNullability(type, false)),
        operands);
  }

  public boolean isCalledBy(RexNode node) {
    return node instanceof RexCall call
        && call.getOperator() instanceof TimeOperator operator
        && operator.function() == this;
  }
}
