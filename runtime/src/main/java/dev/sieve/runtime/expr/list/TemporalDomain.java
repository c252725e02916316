package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;
import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_DAY;

import dev.sieve.runtime.expr.list.lookup.LongLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times. Members are as Calcite keeps them: a date is an {@link Integer} of days, a time
 * an {@code Integer} of milliseconds, and a timestamp a {@link Long} of milliseconds. So an item's
 * class tells a date from a timestamp.
 */
public enum TemporalDomain implements Domain {
  DATE,
  TIME,
  TIMESTAMP;

  @Override
  public Object member(Object given) {
    Object item = read(given);
    if (item instanceof BigDecimal millis && millis.stripTrailingZeros().scale() > 0) {
      return NoMatch.INSTANCE;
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

  /** The milliseconds of an item, with any finer digits. */
  public BigDecimal exact(Object given) {
    if (read(given) instanceof BigDecimal fine) {
      return fine;
    }
    return BigDecimal.valueOf(
        ((Number) (this == TIME ? TIME : TIMESTAMP).member(given)).longValue());
  }

  /** Text or one of Java's times as Calcite's value, or as a decimal if it is finer than that. */
  Object read(Object item) {
    if (item instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    } else if (item instanceof java.util.Date date) {
      return FineTimes.ofJdbc(date, Calendar.getInstance(Locale.ROOT));
    } else if (item instanceof LocalDateTime timestamp) {
      return read(timestamp.toInstant(ZoneOffset.UTC));
    } else if (item instanceof Instant instant) {
      return FineTimes.of(instant.toEpochMilli(), instant.get(ChronoField.NANO_OF_SECOND));
    } else if (item instanceof LocalTime time) {
      return read(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    } else if (!(item instanceof String)) {
      return item;
    }
    String text = item.toString().trim();
    if (this == DATE && text.indexOf(' ') < 0) {
      return DateTimeUtils.dateStringToUnixDate(text);
    }
    return FineTimes.parse(text, this == TIME);
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return LongLookup.ofIntegers(members, this == TIMESTAMP ? Long.BYTES : Integer.BYTES, forced);
  }

  @Override
  public String expected() {
    return "a " + name();
  }
}
