package dev.sieve.jdbc.parameters;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Ints;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.expr.list.TemporalDomain;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.runtime.SqlFunctions;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a bound value that is not of its parameter's type.
 *
 * @param value an equal value in the form that the plan reads
 * @param spelling what must stand in place of the question mark, or null if the type has the value
 */
record Binding(Object value, @Nullable String spelling) {
  /** What a DECIMAL has in Calcite's own type system. */
  private static final int MAX_DIGITS = 19;

  /** Whether a plan reads the value as it is, wherever the parameter stands. */
  static boolean isPlain(AvaticaParameter type, Object value) {
    return switch (type.typeName) {
      case "TINYINT" -> value instanceof Byte;
      case "SMALLINT" -> value instanceof Short;
      case "INTEGER", "DATE", "TIME" -> value instanceof Integer;
      case "BIGINT", "TIMESTAMP" -> value instanceof Long;
      case "REAL" -> value instanceof Float;
      case "FLOAT", "DOUBLE" -> value instanceof Double;
      case "DECIMAL" -> value instanceof BigDecimal number && holds(type, number);
      case "CHAR" -> value instanceof String text && text.length() == type.precision;
      case "VARCHAR" -> value instanceof String text && holds(type, text.length());
      case "BINARY", "VARBINARY" -> !(value instanceof ByteString b) || holds(type, b.length());
      case "INTERVAL_YEAR", "INTERVAL_YEAR_TO_MONTH", "INTERVAL_MONTH" -> value instanceof Integer;
      default -> isInterval(type) ? value instanceof Long : unsignedBits(type) == 0;
    };
  }

  /** Throws {@link IllegalArgumentException} if the value is of another kind than the type. */
  static Binding of(AvaticaParameter type, Object value, ParameterSite.Role role) {
    if (role == ParameterSite.Role.COUNT) {
      long rows = count(value);
      return fits(rows == (int) rows ? (Object) (int) rows : (Object) rows);
    } else if (isInterval(type)) {
      long units = count(value);
      return fits(isPlain(type, units) ? (Object) units : (Object) Ints.checkedCast(units));
    }
    return switch (type.typeName) {
      case "CHAR", "VARCHAR" -> text(type, value.toString(), role);
      case "BINARY", "VARBINARY" -> cast(value, "VARBINARY");
      case "DATE" -> date(value);
      case "TIME" -> fits(whole(TemporalDomain.TIME.exact(value)).intValue());
      case "TIMESTAMP" -> timestamp(TemporalDomain.TIMESTAMP.exact(value), role);
      case "FLOAT", "DOUBLE" -> fits(approximate(value));
      case "REAL" ->
          value instanceof Double wide && wide.floatValue() != wide
              ? cast(value, "DOUBLE")
              : fits((float) approximate(value));
      default -> exact(type, value);
    };
  }

  private static Binding text(AvaticaParameter type, String text, ParameterSite.Role role) {
    if (type.typeName.equals("VARCHAR")) {
      return holds(type, text.length()) ? fits(text) : cast(text, "VARCHAR");
    }
    return role != ParameterSite.Role.TEXT && holds(type, SqlFunctions.rtrim(text).length())
        ? fits(text)
        : cast(text, "VARCHAR");
  }

  private static Binding date(Object value) {
    Object day = TemporalDomain.DATE.member(value);
    return day == NoMatch.INSTANCE ? cast(value, "TIMESTAMP(3)") : fits(day);
  }

  /** No column of milliseconds equals a finer time, which a list knows. */
  private static Binding timestamp(BigDecimal millis, ParameterSite.Role role) {
    long whole = whole(millis).longValue();
    if (millis.stripTrailingZeros().scale() <= 0) {
      return fits(whole);
    }
    return switch (role) {
      case LEAST -> fits(whole + 1);
      case EQUAL -> new Binding(whole, "ANY (?)");
      case UNEQUAL -> new Binding(whole, "ALL (?)");
      default -> fits(whole);
    };
  }

  private static Binding exact(AvaticaParameter type, Object value) {
    boolean floating = value instanceof Double || value instanceof Float;
    if (floating && !Double.isFinite(approximate(value))) {
      return cast(value, "DOUBLE");
    }
    BigDecimal number = number(value);
    BigDecimal least = number.stripTrailingZeros();
    int scale = Math.max(least.scale(), 0);
    long digits = Math.max((long) least.precision() - least.scale(), 0) + scale;
    if (type.typeName.equals("DECIMAL")) {
      // A plan takes more digits than it declares, but may round what it computes from them.
      if (holds(type, number) || digits > MAX_DIGITS) {
        return fits(number);
      }
    } else if (unsignedBits(type) > 0
        && scale == 0
        && least.signum() >= 0
        && least.compareTo(BigDecimal.valueOf(2).pow(unsignedBits(type))) < 0) {
      return fits(least.setScale(0, RoundingMode.UNNECESSARY));
    } else if (scale == 0 && digits <= MAX_DIGITS && least.toBigInteger().bitLength() < Long.SIZE) {
      long n = number.longValue();
      Number narrow =
          switch (type.typeName) {
            case "TINYINT" -> (Number) (byte) n;
            case "SMALLINT" -> (Number) (short) n;
            case "INTEGER" -> (Number) (int) n;
            default -> (Number) n;
          };
      return narrow.longValue() == n && unsignedBits(type) == 0 ? fits(narrow) : cast(n, "BIGINT");
    }
    return digits > MAX_DIGITS || (floating && !type.typeName.equals("DECIMAL"))
        ? cast(value, "DOUBLE")
        : cast(number, "DECIMAL(" + Math.max(digits, 1) + ", " + scale + ")");
  }

  private static BigDecimal number(Object value) {
    Preconditions.checkArgument(value instanceof Number || value instanceof String);
    return value instanceof BigDecimal decimal ? decimal : new BigDecimal(value.toString().trim());
  }

  private static double approximate(Object value) {
    Preconditions.checkArgument(value instanceof Number || value instanceof String);
    return value instanceof Float single ? single : Double.parseDouble(value.toString());
  }

  private static BigDecimal whole(BigDecimal millis) {
    return millis.setScale(0, RoundingMode.FLOOR);
  }

  private static long count(Object value) {
    BigDecimal count = number(value);
    Preconditions.checkArgument(count.stripTrailingZeros().scale() <= 0);
    return count
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .max(BigDecimal.valueOf(Long.MIN_VALUE))
        .longValue();
  }

  private static boolean isInterval(AvaticaParameter type) {
    return type.typeName.startsWith("INTERVAL_");
  }

  /** Zero for a type that is not an unsigned integer. */
  private static int unsignedBits(AvaticaParameter type) {
    return switch (type.typeName) {
      case "UTINYINT" -> Byte.SIZE;
      case "USMALLINT" -> Short.SIZE;
      case "UINTEGER" -> Integer.SIZE;
      case "UBIGINT" -> Long.SIZE;
      default -> 0;
    };
  }

  private static boolean holds(AvaticaParameter type, int length) {
    return type.precision <= 0 || length <= type.precision;
  }

  private static boolean holds(AvaticaParameter type, BigDecimal number) {
    BigDecimal least = number.stripTrailingZeros();
    return least.scale() <= type.scale
        && (long) least.precision() - least.scale() <= type.precision - type.scale;
  }

  private static Binding fits(Object value) {
    return new Binding(value, null);
  }

  private static Binding cast(Object value, String type) {
    return new Binding(value, "CAST(? AS " + type + ")");
  }
}
