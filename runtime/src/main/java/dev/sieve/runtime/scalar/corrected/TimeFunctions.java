package dev.sieve.runtime.scalar.corrected;

import dev.sieve.runtime.SieveException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.linq4j.function.Strict;

/** Functions of times and intervals, which are numbers of milliseconds or of months. */
public final class TimeFunctions {
  private static final int[] MILLIS_OF_DIGIT = {1000, 100, 10};

  private TimeFunctions() {}

  /** A time of day or a timestamp with at most so many fractional digits, which are 0 to 2. */
  @Strict
  public static Number cut(Number time, int digits) {
    long millis = time.longValue();
    return like(time, millis - Math.floorMod(millis, MILLIS_OF_DIGIT[digits]));
  }

  /** A timestamp with the milliseconds of the one that it was made from. */
  public static long withMillis(Number seconds, Number original) {
    return cut(seconds, 0).longValue() + Math.floorMod(original.longValue(), MILLIS_OF_DIGIT[0]);
  }

  public static int timeOfDay(Number millis) {
    return (int) Math.floorMod(millis.longValue(), DateTimeUtils.MILLIS_PER_DAY);
  }

  public static long addMonths(Number timestamp, Number months) {
    return DateTimeUtils.addMonths(timestamp.longValue(), Math.toIntExact(months.longValue()));
  }

  /** The whole months from one date or timestamp to another, which are as many in either order. */
  public static int monthsBetween(Number end, Number start) {
    if (end.longValue() < start.longValue()) {
      return -monthsBetween(start, end);
    }
    return end instanceof Integer
        ? DateTimeUtils.subtractMonths(end.intValue(), start.intValue())
        : DateTimeUtils.subtractMonths(end.longValue(), start.longValue());
  }

  /** An interval times a number, to the nearest millisecond or month. */
  public static Number multiply(Number interval, Number factor) {
    BigDecimal product =
        NumberFunctions.exact(factor).multiply(BigDecimal.valueOf(interval.longValue()));
    return like(interval, product.setScale(0, RoundingMode.HALF_UP));
  }

  public static Number divide(Number interval, Number divisor) {
    return like(
        interval,
        BigDecimal.valueOf(interval.longValue())
            .divide(NumberFunctions.exact(divisor), 0, RoundingMode.HALF_UP));
  }

  /** The greatest multiple of a unit that is at most the interval. */
  public static Number floor(Number interval, Number unit) {
    long value = interval.longValue();
    return like(interval, value - Math.floorMod(value, unit.longValue()));
  }

  public static Number ceil(Number interval, Number unit) {
    long value = interval.longValue();
    return like(interval, value + Math.floorMod(-value, unit.longValue()));
  }

  private static Number like(Number model, BigDecimal whole) {
    if (whole.toBigInteger().bitLength() >= (model instanceof Integer ? Integer.SIZE : Long.SIZE)) {
      throw new SieveException(
          SieveException.Reason.NUMERIC_OVERFLOW, "The interval is out of range: " + whole);
    }
    return like(model, whole.longValue());
  }

  private static Number like(Number model, long value) {
    return model instanceof Integer ? (Number) Math.toIntExact(value) : (Number) value;
  }
}
