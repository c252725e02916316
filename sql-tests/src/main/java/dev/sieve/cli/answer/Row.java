package dev.sieve.cli.answer;

import com.google.common.base.CharMatcher;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row, in a form that is the same whichever engine made it. Exact numbers are equal when their
 * values are. Floating-point numbers stay {@code Double} or {@code Float}.
 */
public record Row(List<@Nullable Object> values) implements Serializable {
  /** Reads the current row. {@code types} are the columns' {@link Types}. */
  static Row read(ResultSet results, int[] types) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(types.length);
    for (int i = 1; i <= types.length; i++) {
      values.add(
          switch (types[i - 1]) {
            // As objects, these would pass through the local time zone, which has gaps.
            case Types.DATE, Types.TIME, Types.TIMESTAMP -> time(results.getString(i));
            default -> plain(results.getObject(i));
          });
    }
    return new Row(values);
  }

  /** Engines differ in how many zeros they end a fraction of a second with. */
  private static @Nullable String time(@Nullable String text) {
    return text == null || text.indexOf('.') < 0
        ? text
        : CharMatcher.is('.').trimTrailingFrom(CharMatcher.is('0').trimTrailingFrom(text));
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value == null
        || value instanceof Double
        || value instanceof Float
        || value instanceof Boolean) {
      return value;
    } else if (value instanceof Number) {
      return new BigDecimal(value.toString()).stripTrailingZeros();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Array array) {
      return nested(array.getArray());
    } else if (value instanceof Struct struct) {
      return nested(struct.getAttributes());
    }
    return value.getClass().isArray() ? nested(value) : value.toString();
  }

  private static Row nested(Object array) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      values.add(plain(java.lang.reflect.Array.get(array, i)));
    }
    return new Row(values);
  }

  Row project(List<Integer> columns) {
    List<@Nullable Object> projected = new ArrayList<>();
    columns.forEach(column -> projected.add(values.get(column)));
    return new Row(projected);
  }

  @Override
  public String toString() {
    return values.stream().map(Row::literal).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String literal(@Nullable Object value) {
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    }
    return value instanceof BigDecimal n ? n.toPlainString() : Objects.toString(value, "NULL");
  }

  void markDoubles(BitSet columns) {
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof Double) {
        columns.set(i);
      }
    }
  }

  Row withDoubles(BitSet columns) {
    List<@Nullable Object> converted = new ArrayList<>(values);
    for (int i = 0; i < values.size(); i++) {
      if (columns.get(i) && values.get(i) instanceof BigDecimal exact) {
        converted.set(i, exact.doubleValue());
      }
    }
    return new Row(converted);
  }
}
