package dev.sieve.runtime.expr.function;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.avatica.util.TimeUnitRange;

/** EXTRACT of a date's fields. It remembers Calcite's results, which take five divisions each. */
public final class DateFields {
  /** The days from 1970 to 2149, in 128 KB for each field that is used. */
  private static final int DAYS = 1 << 16;

  /** Zero means not yet known. Threads may race, since they all write the same values. */
  private static final Map<TimeUnitRange, short[]> KNOWN = new ConcurrentHashMap<>();

  private DateFields() {}

  /** The function from a day since 1970 to one of its fields. */
  public static LongUnaryOperator extractor(TimeUnitRange field) {
    short[] known = KNOWN.computeIfAbsent(field, key -> new short[DAYS]);
    return day -> {
      if (day < 0 || day >= DAYS) {
        return DateTimeUtils.unixDateExtract(field, day);
      }
      short value = known[(int) day];
      if (value == 0) {
        value = (short) DateTimeUtils.unixDateExtract(field, day);
        known[(int) day] = value;
      }
      return value;
    };
  }
}
