package dev.sieve.remote.text;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Writes values into a statement. Numbers, dates and strings of plain characters become literals,
 * which count against no limit on parameters and take the type of the column beside them. Any other
 * string is bound, since databases differ in how they read backslashes and encodings.
 */
final class SqlValues {
  private static final CharMatcher PLAIN =
      CharMatcher.inRange(' ', '~').and(CharMatcher.isNot('\\')).precomputed();

  /** Every database reads a decimal of this many digits as the nearest DOUBLE. */
  private static final int DOUBLE_DIGITS = 15;

  /** A number with a larger exponent is bound, and not spelt out. */
  private static final int MAX_SCALE = 100;

  private static final SqlParserPos POS = SqlParserPos.ZERO;

  private SqlValues() {}

  /** Writes a value as Calcite's generated code holds it for a type, or as a literal does. */
  static void write(SqlText out, @Nullable Object value, RelDataType type) {
    SqlNode temporal = value == null ? null : temporal(value, type.getSqlTypeName());
    if (value == null) {
      out.append("NULL");
    } else if (temporal != null) {
      out.append(temporal.toSqlString(out.dialect().syntax()).getSql());
    } else if (value instanceof NlsString text) {
      text(out, text.getValue());
    } else if (value instanceof String || value instanceof Character) {
      text(out, value.toString());
    } else if (value instanceof Number number) {
      number(out, number, type.getSqlTypeName());
    } else if (value instanceof Boolean truth && out.dialect().has(Capability.BOOLEAN_VALUES)) {
      out.append(truth ? "TRUE" : "FALSE");
    } else if (value instanceof UUID) {
      out.append(
          (out.dialect().has(Capability.UUIDS) ? "CAST('%s' AS UUID)" : "'%s'").formatted(value));
    } else {
      out.bind(value);
    }
  }

  /** Writes a parameter of the statement. It stays one, unless it is a date or a time. */
  static void writeParameter(SqlText out, @Nullable Object value, RelDataType type) {
    if (value != null && temporal(value, type.getSqlTypeName()) != null) {
      write(out, value, type);
    } else if (value instanceof String text && type.getSqlTypeName() == SqlTypeName.ANY) {
      out.bindUntyped(text);
    } else {
      out.bind(value);
    }
  }

  private static void text(SqlText out, String text) {
    if (PLAIN.matchesAllOf(text)) {
      out.append(out.dialect().syntax().quoteStringLiteral(text));
    } else {
      out.bindUntyped(text);
    }
  }

  private static void number(SqlText out, Number number, SqlTypeName type) {
    if (number instanceof Long bits && type == SqlTypeName.UBIGINT) {
      out.append(Long.toUnsignedString(bits));
    } else if (number instanceof Double || number instanceof Float) {
      approximate(out, number.doubleValue(), type == SqlTypeName.REAL);
    } else {
      BigDecimal exact = new BigDecimal(number.toString());
      if (Math.abs((long) exact.scale()) > MAX_SCALE) {
        out.bind(exact);
      } else {
        out.append(exact.toPlainString());
      }
    }
  }

  private static void approximate(SqlText out, double value, boolean real) {
    if (!Double.isFinite(value)) {
      out.bind(value);
    } else if (real && (float) value == value) {
      out.append("CAST(" + (float) value + " AS REAL)");
    } else {
      String shortest = Double.toString(value);
      boolean plain = shortest.contains("E") || shortest.length() <= DOUBLE_DIGITS;
      out.append(plain ? shortest : shortest + "E0");
    }
  }

  private static @Nullable SqlNode temporal(Object value, SqlTypeName type) {
    if (value instanceof DateString date) {
      return SqlLiteral.createDate(date, POS);
    } else if (value instanceof TimeString time) {
      return SqlLiteral.createTime(time, fractionDigits(time), POS);
    } else if (value instanceof TimestampString timestamp) {
      return SqlLiteral.createTimestamp(
          SqlTypeName.TIMESTAMP, timestamp, fractionDigits(timestamp), POS);
    }
    Object spelt =
        switch (type) {
          case DATE ->
              value instanceof Number days ? DateString.fromDaysSinceEpoch(days.intValue()) : null;
          case TIME -> time(value);
          case TIMESTAMP -> timestamp(value);
          default -> null;
        };
    return spelt == null ? null : temporal(spelt, type);
  }

  private static @Nullable TimeString time(Object value) {
    Object parsed = value;
    if (value instanceof Number millis) {
      parsed = ofMillis(millis).toLocalTime();
    } else if (value instanceof String text) {
      parsed = LocalTime.parse(text.trim());
    }
    return parsed instanceof LocalTime t
        ? new TimeString(t.getHour(), t.getMinute(), t.getSecond()).withNanos(t.getNano())
        : null;
  }

  private static @Nullable TimestampString timestamp(Object value) {
    Object parsed = value;
    if (value instanceof Number millis) {
      parsed = ofMillis(millis);
    } else if (value instanceof String || value instanceof Timestamp) {
      parsed = LocalDateTime.parse(value.toString().trim().replace(' ', 'T'));
    }
    return parsed instanceof LocalDateTime t
        ? new TimestampString(
                t.getYear(),
                t.getMonthValue(),
                t.getDayOfMonth(),
                t.getHour(),
                t.getMinute(),
                t.getSecond())
            .withNanos(t.getNano())
        : null;
  }

  /** A number that is no integer has the nanoseconds too. */
  private static LocalDateTime ofMillis(Number millis) {
    long nanos =
        millis instanceof BigDecimal fine
            ? fine.remainder(BigDecimal.ONE).movePointRight(6).longValue()
            : 0;
    return LocalDateTime.ofInstant(
        Instant.ofEpochMilli(millis.longValue()).plusNanos(nanos), ZoneOffset.UTC);
  }

  private static int fractionDigits(Object time) {
    String text = time.toString();
    int point = text.indexOf('.');
    return point < 0 ? 0 : text.length() - point - 1;
  }
}
