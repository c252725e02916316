package dev.sieve.remote.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sieve.remote.product.Capability;
import dev.sieve.runtime.SieveException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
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

  private static final int MAX_YEAR = 9_999;
  private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxxxx", Locale.ROOT);
  private static final SqlParserPos POS = SqlParserPos.ZERO;

  private SqlValues() {}

  /**
   * Writes a value as Calcite's generated code holds it for a type, or as a literal does. The type
   * TIMESTAMP_TZ stands for a time in the JVM's zone that meets a column of instants.
   */
  static void write(SqlText out, @Nullable Object value, RelDataType type) {
    String temporal = value == null ? null : temporal(value, type.getSqlTypeName(), out.dialect());
    if (value == null) {
      out.append("NULL");
    } else if (temporal != null) {
      out.append(temporal);
    } else if (value instanceof NlsString text) {
      text(out, text.getValue());
    } else if (value instanceof String || value instanceof Character) {
      text(out, value.toString());
    } else if (value instanceof Number number) {
      number(out, number, type);
    } else if (value instanceof Boolean truth) {
      boolean named = out.dialect().has(Capability.BOOLEAN_VALUES);
      out.append(truth ? (named ? "TRUE" : "1") : (named ? "FALSE" : "0"));
    } else if (value instanceof UUID) {
      String pattern = out.dialect().product().literal(SqlTypeName.UUID);
      out.append(Objects.requireNonNullElse(pattern, "'%s'").formatted(value));
    } else {
      out.bind(value);
    }
  }

  /**
   * Writes a value where no column beside it gives it a type, so that it is computed with as one of
   * its own type would be.
   */
  static void writeTyped(SqlText out, @Nullable Object value, RelDataType type) {
    Object held = value instanceof NlsString text ? text.getValue() : value;
    boolean cast;
    if (held instanceof String text) {
      cast = !isQuotable(text, out.dialect()) && out.dialect().syntax().supportsAliasedValues();
    } else if (held instanceof Number number) {
      cast =
          switch (type.getSqlTypeName()) {
            case FLOAT, DOUBLE -> true;
            case BIGINT -> number.longValue() == number.intValue();
            default -> false;
          };
    } else {
      cast =
          held == null
              && (!SqlTypeUtil.isString(type) || out.dialect().syntax().supportsAliasedValues());
    }
    writeCast(out, held, type, cast);
  }

  /** As {@link #writeTyped}, in a table of values, which might pad its strings to one length. */
  static void writeInTable(SqlText out, @Nullable Object value, RelDataType type) {
    if (value instanceof String || value instanceof NlsString) {
      writeCast(out, value, type, out.dialect().syntax().supportsAliasedValues());
    } else {
      writeTyped(out, value, type);
    }
  }

  private static void writeCast(
      SqlText out, @Nullable Object value, RelDataType type, boolean cast) {
    Object held = value instanceof NlsString text ? text.getValue() : value;
    String target = null;
    if (cast && (held instanceof String || SqlTypeUtil.isCharacter(type))) {
      int bytes = held instanceof String text ? text.getBytes(StandardCharsets.UTF_8).length : 0;
      target =
          Objects.requireNonNullElse(
              out.dialect().product().typeName(SqlTypeName.VARCHAR),
              "VARCHAR(" + Math.max(1, bytes) + ")");
    } else if (cast) {
      target = out.dialect().typeName(type);
    }
    write(out.append(target == null ? "" : "CAST("), held, type);
    out.append(target == null ? "" : " AS " + target + ")");
  }

  /** Writes a parameter of the statement. It stays one, unless drivers differ in binding it. */
  static void writeParameter(SqlText out, @Nullable Object value, RelDataType type) {
    if (value instanceof BigDecimal
        || value instanceof UUID
        || (value != null && temporal(value, type.getSqlTypeName(), out.dialect()) != null)) {
      write(out, value, type);
    } else if (value instanceof String text) {
      out.bindUntyped(text);
    } else {
      out.bind(value);
    }
  }

  private static boolean isQuotable(String text, RemoteDialect dialect) {
    return PLAIN.matchesAllOf(text)
        && (text.indexOf('\'') < 0 || dialect.has(Capability.DOUBLED_APOSTROPHES));
  }

  private static void text(SqlText out, String text) {
    if (isQuotable(text, out.dialect())) {
      out.append("'" + text.replace("'", "''") + "'");
    } else {
      out.bindUntyped(text);
    }
  }

  private static void number(SqlText out, Number number, RelDataType type) {
    if (number instanceof Long bits && type.getSqlTypeName() == SqlTypeName.UBIGINT) {
      out.append(Long.toUnsignedString(bits));
    } else if (number instanceof Double || number instanceof Float) {
      approximate(out, number.doubleValue(), type);
    } else {
      BigDecimal exact = new BigDecimal(number.toString());
      if (Math.abs((long) exact.scale()) > MAX_SCALE) {
        out.bind(exact);
      } else {
        out.append(exact.toPlainString());
      }
    }
  }

  private static void approximate(SqlText out, double value, RelDataType type) {
    String shortest = Double.toString(value);
    boolean plain = shortest.contains("E") || shortest.length() <= DOUBLE_DIGITS;
    String literal = plain ? shortest : shortest + "E0";
    if (!Double.isFinite(value)) {
      out.bind(value);
    } else if (type.getSqlTypeName() == SqlTypeName.REAL && (float) value == value) {
      out.append("CAST(" + literal + " AS " + out.dialect().typeName(type) + ")");
    } else {
      out.append(literal);
    }
  }

  /** Returns null if the value is no date or time. */
  private static @Nullable String temporal(Object value, SqlTypeName type, RemoteDialect dialect) {
    if (value instanceof DateString || (type == SqlTypeName.DATE && value instanceof Number)) {
      DateString date =
          value instanceof Number days
              ? DateString.fromDaysSinceEpoch(days.intValue())
              : (DateString) value;
      return spell(SqlLiteral.createDate(date, POS), date.toString(), dialect);
    }
    TimeString time =
        value instanceof TimeString given ? given : type == SqlTypeName.TIME ? time(value) : null;
    if (time != null) {
      return spell(
          SqlLiteral.createTime(time, fractionDigits(time), POS), time.toString(), dialect);
    }
    boolean zoned = type == SqlTypeName.TIMESTAMP_TZ;
    LocalDateTime t =
        zoned || type == SqlTypeName.TIMESTAMP || value instanceof TimestampString
            ? timestamp(value)
            : null;
    if (t == null) {
      return null;
    } else if (t.getYear() < 1 || t.getYear() > MAX_YEAR) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT, "The timestamp " + t + " has no literal in SQL");
    }
    TimestampString stamp =
        new TimestampString(
                t.getYear(),
                t.getMonthValue(),
                t.getDayOfMonth(),
                t.getHour(),
                t.getMinute(),
                t.getSecond())
            .withNanos(t.getNano());
    String pattern = zoned ? dialect.product().literal(type) : null;
    return pattern != null
        ? pattern.formatted(stamp + OFFSET.format(ZoneId.systemDefault().getRules().getOffset(t)))
        : spell(
            SqlLiteral.createTimestamp(SqlTypeName.TIMESTAMP, stamp, fractionDigits(stamp), POS),
            stamp.toString(),
            dialect);
  }

  private static String spell(SqlLiteral literal, String text, RemoteDialect dialect) {
    String pattern = dialect.product().literal(literal.getTypeName());
    if (pattern == null) {
      return literal.toSqlString(dialect.syntax()).getSql();
    }
    boolean inParts = pattern.indexOf("%s") != pattern.lastIndexOf("%s");
    return pattern.formatted(
        inParts ? Splitter.on(' ').splitToList(text).toArray() : new Object[] {text});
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

  /** Returns null if the value is no timestamp. */
  static @Nullable LocalDateTime timestamp(Object value) {
    if (value instanceof Number millis) {
      return ofMillis(millis);
    } else if (value instanceof String
        || value instanceof Timestamp
        || value instanceof TimestampString) {
      String text = value.toString().trim().replace(' ', 'T');
      return text.contains("T") ? LocalDateTime.parse(text) : LocalDate.parse(text).atStartOfDay();
    }
    return value instanceof LocalDateTime time ? time : null;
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
