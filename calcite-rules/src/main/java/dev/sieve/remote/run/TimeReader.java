package dev.sieve.remote.run;

import static dev.sieve.remote.run.ColumnReader.convert;

import com.google.common.primitives.Ints;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times. Where the plan has a DECIMAL for one, it gives that as milliseconds with
 * all the digits that the database has.
 */
final class TimeReader {
  private static final int MAX_YEAR = 1_000_000;

  private final ResultSet rows;
  private final int column;
  private final RelDataType type;

  private TimeReader(ResultSet rows, int column, RelDataType type) {
    this.rows = rows;
    this.column = column;
    this.type = type;
  }

  /** Returns null if the column holds no dates or times. */
  static @Nullable ColumnReader of(
      ResultSet rows, int column, RelDataType type, RemoteDialect dialect, TimeZone zone)
      throws SQLException {
    SqlTypeName kind = type.getSqlTypeName();
    if (kind != SqlTypeName.DECIMAL
        && kind != SqlTypeName.DATE
        && kind != SqlTypeName.TIME
        && kind != SqlTypeName.TIMESTAMP) {
      return null;
    } else if (dialect.has(Capability.UNTYPED_DATES)) {
      return kind == SqlTypeName.DECIMAL ? null : new TimeReader(rows, column, type).ofText(kind);
    }
    int given = rows.getMetaData().getColumnType(column);
    String name =
        String.valueOf(rows.getMetaData().getColumnTypeName(column)).toUpperCase(Locale.ROOT);
    if (kind == SqlTypeName.DECIMAL) {
      if (given != Types.TIME && given != Types.TIMESTAMP && !name.startsWith("TIMESTAMP")) {
        return null;
      }
      kind = given == Types.TIME ? SqlTypeName.TIME : SqlTypeName.TIMESTAMP;
    }
    TimeReader reader = new TimeReader(rows, column, type);
    if (dialect.product().column(name) == SqlTypeName.TIMESTAMP_TZ
        && kind == SqlTypeName.TIMESTAMP) {
      return () -> convert(rows.getObject(column, OffsetDateTime.class), reader::ofInstant);
    }
    boolean plain =
        given == kind.getJdbcOrdinal() && !name.equals("TIMETZ") && !name.equals("YEAR");
    return dialect.has(Capability.JAVA_TIME) && plain
        ? reader.ofJavaTime(kind)
        : reader.ofJdbc(kind, dialect.calendar(), zone);
  }

  private ColumnReader ofJavaTime(SqlTypeName kind) {
    return switch (kind) {
      case DATE ->
          () ->
              convert(
                  rows.getObject(column, LocalDate.class),
                  date -> Ints.saturatedCast(date.toEpochDay()));
      case TIME -> () -> convert(rows.getObject(column, LocalTime.class), this::ofTime);
      default -> () -> convert(rows.getObject(column, LocalDateTime.class), this::ofTimestamp);
    };
  }

  /** Only Sieve's own literals and casts make these, which have the form of ISO 8601. */
  private ColumnReader ofText(SqlTypeName kind) {
    return () ->
        convert(
            rows.getString(column),
            text ->
                switch (kind) {
                  case DATE -> (Object) DateTimeUtils.dateStringToUnixDate(text);
                  case TIME -> (Object) DateTimeUtils.timeStringToUnixDate(text);
                  default -> (Object) DateTimeUtils.timestampStringToUnixDate(text);
                });
  }

  /** Reads as Calcite's adapter does. */
  private ColumnReader ofJdbc(SqlTypeName kind, SqlDialect.CalendarPolicy policy, TimeZone zone) {
    if (policy == SqlDialect.CalendarPolicy.DIRECT) {
      return () -> rows.getObject(column);
    }
    Calendar calendar =
        policy == SqlDialect.CalendarPolicy.LOCAL ? Calendar.getInstance(zone, Locale.ROOT) : null;
    TimeZone shift = policy == SqlDialect.CalendarPolicy.SHIFT ? zone : TimeZone.getDefault();
    return switch (kind) {
      case DATE ->
          () ->
              convert(
                  calendar == null ? rows.getDate(column) : rows.getDate(column, calendar),
                  date -> SqlFunctions.toInt(date, shift));
      case TIME ->
          () ->
              ColumnReader.<Time>convert(
                  calendar == null ? rows.getTime(column) : rows.getTime(column, calendar),
                  time -> held(SqlFunctions.toInt(time), 0));
      default ->
          () ->
              ColumnReader.<Timestamp>convert(
                  calendar == null
                      ? rows.getTimestamp(column)
                      : rows.getTimestamp(column, calendar),
                  time ->
                      held(
                          SqlFunctions.toLong(time, shift),
                          time.toLocalDateTime().get(ChronoField.NANO_OF_SECOND)));
    };
  }

  private Object ofTime(LocalTime time) {
    return held(
        (int) TimeUnit.NANOSECONDS.toMillis(time.toNanoOfDay()),
        time.get(ChronoField.NANO_OF_SECOND));
  }

  private Object ofInstant(OffsetDateTime instant) {
    return ofTimestamp(
        Math.abs(instant.getYear()) > MAX_YEAR
            ? instant.toLocalDateTime()
            : instant.atZoneSameInstant(ZoneId.systemDefault()).toLocalDateTime());
  }

  /** PostgreSQL's infinities become times that are later, or earlier, than any other. */
  private Object ofTimestamp(LocalDateTime time) {
    LocalDateTime finite = time.withYear(Math.max(-MAX_YEAR, Math.min(MAX_YEAR, time.getYear())));
    return held(
        finite.toInstant(ZoneOffset.UTC).toEpochMilli(), time.get(ChronoField.NANO_OF_SECOND));
  }

  private Object held(Number millis, int nanosOfSecond) {
    if (!SqlTypeUtil.isDecimal(type)) {
      return millis;
    }
    return DecimalVector.toDecimal(FineTimes.of(millis, nanosOfSecond))
        .setScale(type.getScale(), RoundingMode.FLOOR);
  }
}
