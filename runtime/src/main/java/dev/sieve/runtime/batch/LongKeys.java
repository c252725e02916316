package dev.sieve.runtime.batch;

import dev.sieve.runtime.SieveException;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.TimeZone;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** Keys that fit 64 bits: integers of every width, and floating-point numbers by their bits. */
public final class LongKeys extends Keys {
  /** Reads a column into keys. */
  @FunctionalInterface
  public interface Reader {
    void read(Column column, int[] rows, int count, LongKeys into);
  }

  private final Reader reader;
  private long[] values = new long[0];

  /** Keys that read integers. */
  public LongKeys() {
    this(Column::readLongs);
  }

  public LongKeys(Reader reader) {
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

  /** The key of a value. Tables may hold JDBC's date classes, which Calcite reads as local time. */
  public static long toLong(Object value) {
    if (value instanceof Number number) {
      return number.longValue();
    } else if (value instanceof Boolean bool) {
      return bool ? 1 : 0;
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

  @Override
  void allocate(int capacity) {
    values = new long[capacity];
  }

  @Override
  void fill(Column column, int[] rows, int count) {
    reader.read(column, rows, count, this);
  }
}
