package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;
import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_DAY;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.DateTimeUtils;

/**
 * Dates and times. Members are as Calcite keeps them: a date is an {@link Integer} of days, a time
 * an {@code Integer} of milliseconds, and a timestamp a {@link Long} of milliseconds. So an item's
 * class tells a date from a timestamp.
 */
public enum TemporalDomain implements Domain {
  DATE,
  TIME,
  TIMESTAMP;

  private static final Pattern FINER_THAN_MILLIS = Pattern.compile("\\.\\d{3}0*[1-9]");

  @Override
  public Object member(Object item) {
    if (item instanceof LocalDate date) {
      return member(Math.toIntExact(date.toEpochDay()));
    } else if (item instanceof LocalDateTime timestamp) {
      return member(timestamp.toLocalDate() + " " + text(timestamp.toLocalTime()));
    } else if (item instanceof LocalTime time) {
      return member(text(time));
    } else if (item instanceof java.util.Date) {
      // JDBC's classes print the local date and time that they stand for.
      return member(item.toString());
    } else if (item instanceof String text) {
      return FINER_THAN_MILLIS.matcher(text).find() ? NoMatch.INSTANCE : member(parse(text.trim()));
    }
    checkArgument(item instanceof Integer || (item instanceof Long && this != TIME));
    if (this == DATE && item instanceof Long millis) {
      long days = millis / MILLIS_PER_DAY;
      return (int) days * MILLIS_PER_DAY == millis ? Integer.valueOf((int) days) : NoMatch.INSTANCE;
    }
    return this == TIMESTAMP && item instanceof Integer days
        ? (Object) (days * MILLIS_PER_DAY)
        : item;
  }

  private static String text(LocalTime time) {
    return java.time.format.DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  private Object parse(String text) {
    if (this == TIME) {
      return DateTimeUtils.timeStringToUnixDate(text);
    } else if (this == DATE && text.indexOf(' ') < 0) {
      return DateTimeUtils.dateStringToUnixDate(text);
    }
    return DateTimeUtils.timestampStringToUnixDate(text);
  }

  @Override
  public Lookup lookup(List<Object> members, SetOptions options) {
    return LongLookup.ofIntegers(members, this == TIMESTAMP ? Long.BYTES : Integer.BYTES, options);
  }

  @Override
  public String expected() {
    return "a " + name();
  }
}
