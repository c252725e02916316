package dev.sieve.runtime.scan.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.DataType.Kind;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code key=value} folder, as Hive, Spark, pyarrow, Polars and DuckDB name them.
 *
 * @param text the value, or null for NULL
 */
record Partition(String key, @Nullable String text) {
  static final DataType TEXT = DataType.of(Kind.TEXT);

  private static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL");

  /** With a leading zero it stays text, as a postal code must. */
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");

  private static final Pattern TIME =
      Pattern.compile(
          "[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]{1,9})?)?");

  /** A plus sign is itself, and so is a percent sign that begins no escape. */
  private static final Pattern LITERAL = Pattern.compile("\\+|%(?![0-9A-Fa-f]{2})");

  /** A value in the form of its type. */
  record Value(DataType type, Object value) {
    Column asColumn() {
      if (value instanceof String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new PackedBytesColumn(
            ValueType.TEXT, bytes, new int[] {0}, new int[] {bytes.length}, null);
      }
      return new LongColumn(type.form(), new long[] {LongVector.toLong(value)}, null);
    }
  }

  /** Returns null if the name is no partition's. */
  static @Nullable Partition of(Path folder) {
    String name = String.valueOf(folder.getFileName());
    int equals = name.indexOf('=');
    if (equals <= 0) {
      return null;
    }
    String value = name.substring(equals + 1);
    return new Partition(
        unescape(name.substring(0, equals)), NULLS.contains(value) ? null : unescape(value));
  }

  /** The narrowest type of the value. */
  DataType type() {
    return text == null ? DataType.of(Kind.NULL) : parse(text).type;
  }

  /** The value for a column of this type, or null for NULL. */
  @Nullable Value valueFor(DataType column) {
    if (text == null) {
      return null;
    }
    return column.equals(TEXT) ? new Value(TEXT, text) : parse(text);
  }

  private static Value parse(String text) {
    try {
      if (INTEGER.matcher(text).matches()) {
        return new Value(DataType.sized(Kind.SIGNED, Long.BYTES), Long.parseLong(text));
      } else if (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")) {
        return new Value(DataType.of(Kind.BOOLEAN), Boolean.parseBoolean(text));
      }
      Matcher time = TIME.matcher(text);
      if (!time.matches()) {
        return new Value(TEXT, text);
      }
      return time.group(1) == null
          ? new Value(DataType.of(Kind.DATE), (int) LocalDate.parse(text).toEpochDay())
          : timestamp(LocalDateTime.parse(text.replace(' ', 'T')));
    } catch (NumberFormatException | DateTimeException | ArithmeticException outOfRange) {
      return new Value(TEXT, text);
    }
  }

  private static Value timestamp(LocalDateTime time) {
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    int digits = nanos % 1_000_000 == 0 ? 3 : nanos % 1000 == 0 ? 6 : 9;
    BigDecimal seconds =
        BigDecimal.valueOf(nanos, 9).add(BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC)));
    return new Value(
        DataType.time(Kind.TIMESTAMP, digits), seconds.movePointRight(digits).longValueExact());
  }

  private static String unescape(String name) {
    return name.indexOf('%') < 0
        ? name
        : URLDecoder.decode(
            LITERAL.matcher(name).replaceAll(sign -> sign.group().equals("+") ? "%2B" : "%25"),
            UTF_8);
  }
}
