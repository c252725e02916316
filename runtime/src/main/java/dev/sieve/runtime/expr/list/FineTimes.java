package dev.sieve.runtime.expr.list;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.avatica.util.DateTimeUtils;

/**
 * Times that are finer than Calcite's milliseconds. Such a time is a {@link BigDecimal} of
 * milliseconds, and any other stays the {@link Integer} or the {@link Long} that Calcite has for
 * it.
 */
public final class FineTimes {
  /** The digits of a millisecond that make a nanosecond. */
  public static final int NANO_SCALE = 6;

  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final Pattern FINER_DIGITS = Pattern.compile("\\.\\d{3}(\\d+)$");

  private FineTimes() {}

  /**
   * The index of the made-up parameter that has a real one's value if that is a fine time, and is
   * otherwise null. No statement has this many parameters of its own.
   */
  public static int exactIndex(int parameter) {
    return (1 << 30) + parameter;
  }

  /** The time that has these whole milliseconds, and these nanoseconds within its second. */
  public static Number of(Number millis, int nanosOfSecond) {
    int nanos = nanosOfSecond % NANOS_PER_MILLI;
    return nanos == 0
        ? millis
        : BigDecimal.valueOf(nanos, NANO_SCALE).add(BigDecimal.valueOf(millis.longValue()));
  }

  /** One of JDBC's dates or times, as it reads in the calendar's zone. */
  public static Number ofJdbc(java.util.Date date, Calendar calendar) {
    Number whole = (Number) TypedValue.ofJdbc(date, calendar).toLocal();
    return date instanceof Timestamp timestamp ? of(whole, timestamp.getNanos()) : whole;
  }

  /** The text of a TIME or of a TIMESTAMP. */
  public static Number parse(String text, boolean timeOfDay) {
    Matcher finer = FINER_DIGITS.matcher(text.trim());
    boolean found = finer.find();
    String coarse = found ? text.trim().substring(0, finer.start(1)) : text.trim();
    Number millis =
        timeOfDay
            ? (Number) DateTimeUtils.timeStringToUnixDate(coarse)
            : (Number) DateTimeUtils.timestampStringToUnixDate(coarse);
    BigDecimal fraction = found ? new BigDecimal("." + finer.group(1)) : BigDecimal.ZERO;
    return fraction.signum() == 0 ? millis : fraction.add(BigDecimal.valueOf(millis.longValue()));
  }
}
