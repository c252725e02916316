package dev.sieve.runtime.vector;

import com.google.common.base.Ascii;
import dev.sieve.runtime.SieveException;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.TimeZone;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** Keys that fit 64 bits: integers of every width, and floating-point numbers by their bits. */
public final class LongVector extends Vector {
  /** Reads a column into keys. */
  @FunctionalInterface
  public interface Reader {
    void read(Column column, int[] rows, int count, LongVector into);
  }

  private final Reader reader;
  private long[] values = new long[0];

  /** Keys that read integers. */
  public LongVector() {
    this(Column::readLongs);
  }

  public LongVector(Reader reader) {
    this.reader = reader;
  }

  public long[] values() {
    return values;
  }

  /** Sets one key from a boxed value. */
  public void setInteger(int position, @Nullable Object value) {
    if (value instanceof Integer integer) {
      values[position] = integer;
    } else if (value instanceof Long bigint) {
      values[position] = bigint;
    } else if (value == null) {
      setNull(position);
    } else {
      values[position] = toLong(value);
    }
  }

  /**
   * The key of a value. Like Calcite, it takes JDBC's date classes, as local time, and numerals.
   */
  public static long toLong(Object value) {
    if (value instanceof Number number) {
      return number.longValue();
    } else if (value instanceof Boolean bool) {
      return bool ? 1 : 0;
    } else if (value instanceof String text) {
      return parse(text.trim());
    } else if (value instanceof Date date) {
      return DateTimeUtils.sqlDateToUnixDate(date, TimeZone.getDefault());
    } else if (value instanceof Time time) {
      return DateTimeUtils.sqlTimeToUnixTime(time, TimeZone.getDefault());
    } else if (value instanceof Timestamp timestamp) {
      return DateTimeUtils.sqlTimestampToUnixTimestamp(timestamp, TimeZone.getDefault());
    } else if (value instanceof java.util.Date date) {
      return DateTimeUtils.utilDateToUnixTimestamp(date, TimeZone.getDefault());
    }
    throw new SieveException(
        SieveException.Reason.BAD_INPUT,
        "A table returned a "
            + value.getClass().getName()
            + " for an integer, date or time column");
  }

  private static long parse(String text) {
    if (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")) {
      return Boolean.parseBoolean(text) ? 1 : 0;
    }
    return Long.parseLong(text);
  }

  @Override
  void allocate(int capacity) {
    values = new long[capacity];
  }

  @Override
  void fill(Column column, int[] rows, int count) {
    reader.read(column, rows, count, this);
  }
}
