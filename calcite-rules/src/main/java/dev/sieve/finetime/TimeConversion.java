package dev.sieve.finetime;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * The functions between Calcite's times and exact ones, which are decimals of milliseconds.
 * Generated code calls them by name, with values that are not NULL.
 */
public final class TimeConversion {
  private TimeConversion() {}

  /** Stands for its first operand until the plan is rewritten. The second holds the digits. */
  public static Object literal(Object time, Object exact) {
    return time;
  }

  /** Stands for its first operand until the plan is rewritten. The second is the precision. */
  public static Object explicitCast(Object time, Object precision) {
    return time;
  }

  public static Object ofMillis(Object millis, Object scale) {
    return decimal(millis).setScale((Integer) scale);
  }

  public static Object ofTimestampText(Object text, Object scale) {
    return atLeast(decimal(FineTimes.parse(text.toString(), false)), scale);
  }

  public static Object ofTimeText(Object text, Object scale) {
    return atLeast(decimal(FineTimes.parse(text.toString(), true)), scale);
  }

  /** Rounding down keeps a time before 1970 within its second. */
  public static Object toTimestamp(Object exact) {
    return decimal(exact).setScale(0, RoundingMode.FLOOR).longValue();
  }

  public static Object toTime(Object exact) {
    return decimal(exact).intValue();
  }

  public static Object toInterval(Object exact) {
    return decimal(exact).longValue();
  }

  public static Object roundUp(Object exact) {
    return decimal(exact).setScale(0, RoundingMode.CEILING);
  }

  /** Drops all but this many digits of a millisecond, and keeps the scale. */
  public static Object roundDown(Object exact, Object digits) {
    BigDecimal value = decimal(exact);
    return value
        .setScale((Integer) digits, RoundingMode.FLOOR)
        .setScale(Math.max(value.scale(), (Integer) digits));
  }

  /** What a time has beyond its millisecond. */
  public static Object fraction(Object exact) {
    BigDecimal value = decimal(exact);
    return value.subtract(value.setScale(0, RoundingMode.FLOOR));
  }

  /** Returns the time if it is a whole millisecond, and otherwise fails with this message. */
  public static Object requireMillis(Object exact, Object message) {
    if (decimal(fraction(exact)).signum() != 0) {
      throw new SieveException(SieveException.Reason.BAD_INPUT, message.toString());
    }
    return exact;
  }

  /**
   * A time for a result set. Its whole part is its millisecond, which is all that Avatica reads,
   * and the magnitude of its fraction is the rest. Only before 1970 does that differ from the time.
   */
  public static Object toResult(Object exact) {
    BigDecimal value = decimal(exact);
    return value.signum() >= 0
        ? value
        : decimal(toTimestamp(value)).subtract(decimal(fraction(value)));
  }

  private static BigDecimal atLeast(BigDecimal value, Object scale) {
    return value.setScale(Math.max(value.stripTrailingZeros().scale(), (Integer) scale));
  }

  private static BigDecimal decimal(Object number) {
    return DecimalVector.toDecimal(number);
  }
}
