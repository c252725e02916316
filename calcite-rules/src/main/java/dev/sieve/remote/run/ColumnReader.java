package dev.sieve.remote.run;

import dev.sieve.runtime.SieveException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Reads one column of a result, into the form in which Calcite's operators hold its type. */
@FunctionalInterface
interface ColumnReader {
  /** The value in the current row. It is arbitrary if {@link ResultSet#wasNull} then holds. */
  @Nullable Object read() throws SQLException;

  /**
   * The reader for a column.
   *
   * @param zone that of Sieve's connection
   */
  static ColumnReader of(
      ResultSet rows, int column, RelDataType type, RemoteDatabase database, TimeZone zone)
      throws SQLException {
    SqlDialect.CalendarPolicy policy = database.dialect().calendar();
    if (SqlTypeName.INT_TYPES.contains(type.getSqlTypeName())) {
      return integer(rows, column, type.getSqlTypeName());
    }
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> () -> rows.getBoolean(column);
      case REAL -> () -> rows.getFloat(column);
      case FLOAT, DOUBLE -> () -> rows.getDouble(column);
      case DECIMAL -> () -> rows.getBigDecimal(column);
      case CHAR, VARCHAR -> () -> rows.getString(column);
      case BINARY, VARBINARY -> () -> convert(rows.getBytes(column), ByteString::new);
      case ARRAY -> () -> convert(rows.getArray(column), SqlFunctions::arrayToList);
      case DATE, TIME, TIMESTAMP ->
          policy == SqlDialect.CalendarPolicy.DIRECT
              ? () -> rows.getObject(column)
              : temporal(rows, column, type.getSqlTypeName(), database, zone);
      default -> () -> rows.getObject(column);
    };
  }

  /** Drivers differ in how they round a fraction, as in a quotient, which Calcite cuts off. */
  private static ColumnReader integer(ResultSet rows, int column, SqlTypeName type)
      throws SQLException {
    boolean whole =
        switch (rows.getMetaData().getColumnType(column)) {
          case Types.NUMERIC, Types.DECIMAL, Types.DOUBLE, Types.FLOAT, Types.REAL -> false;
          default -> true;
        };
    if (whole) {
      return () -> narrow(rows.getLong(column), type);
    }
    return () -> convert(rows.getBigDecimal(column), value -> truncate(value, type));
  }

  private static Object truncate(BigDecimal value, SqlTypeName type) {
    BigInteger whole = value.toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw overflow(value, type);
    }
    return narrow(whole.longValue(), type);
  }

  /** A sum is wider in most databases than in Calcite, and some drivers would wrap it. */
  private static Object narrow(long value, SqlTypeName type) {
    Number narrow =
        switch (type) {
          case TINYINT -> (Number) (byte) value;
          case SMALLINT -> (Number) (short) value;
          case INTEGER -> (Number) (int) value;
          default -> (Number) value;
        };
    if (narrow.longValue() != value) {
      throw overflow(value, type);
    }
    return narrow;
  }

  private static SieveException overflow(Number value, SqlTypeName type) {
    return new SieveException(
        SieveException.Reason.NUMERIC_OVERFLOW,
        "A remote database gave "
            + value
            + ", which is out of range for "
            + type
            + ". Widen what it is computed from, with CAST(... AS "
            + (type == SqlTypeName.BIGINT ? "DOUBLE" : "BIGINT")
            + ")");
  }

  private static ColumnReader temporal(
      ResultSet rows, int column, SqlTypeName type, RemoteDatabase database, TimeZone zone) {
    SqlDialect.CalendarPolicy policy = database.dialect().calendar();
    Calendar calendar =
        policy == SqlDialect.CalendarPolicy.LOCAL ? Calendar.getInstance(zone, Locale.ROOT) : null;
    boolean shifted = policy == SqlDialect.CalendarPolicy.SHIFT;
    return switch (type) {
      case DATE ->
          () -> {
            Date date = calendar == null ? rows.getDate(column) : rows.getDate(column, calendar);
            return convert(
                date,
                value -> shifted ? SqlFunctions.toInt(value, zone) : SqlFunctions.toInt(value));
          };
      case TIME ->
          () -> {
            Time time = calendar == null ? rows.getTime(column) : rows.getTime(column, calendar);
            return convert(time, value -> SqlFunctions.toInt(value));
          };
      default ->
          () -> {
            Timestamp time =
                calendar == null ? rows.getTimestamp(column) : rows.getTimestamp(column, calendar);
            if (database.exactTimes()
                && time != null
                && time.toLocalDateTime().get(java.time.temporal.ChronoField.NANO_OF_SECOND)
                        % DateTimeUtils.NANOS_PER_MILLI
                    != 0) {
              throw new SieveException(
                  SieveException.Reason.BAD_INPUT,
                  "The timestamp "
                      + time
                      + " of "
                      + database.name()
                      + " has more digits than Sieve reads from a remote database, and this query compares remote times with finer local ones."
                      + " To compare milliseconds, cast the local column to TIMESTAMP(3)");
            }
            return convert(
                time,
                value -> shifted ? SqlFunctions.toLong(value, zone) : SqlFunctions.toLong(value));
          };
    };
  }

  private static <T> @Nullable Object convert(
      @Nullable T value, java.util.function.Function<T, @Nullable Object> conversion) {
    return value == null ? null : conversion.apply(value);
  }
}
