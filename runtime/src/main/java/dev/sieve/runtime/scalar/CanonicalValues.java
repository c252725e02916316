package dev.sieve.runtime.scalar;

import com.google.common.collect.MapMaker;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes values that SQL takes for one group equal under {@link Object#equals}. */
public final class CanonicalValues {
  /** A ROW is a Java array, which equals only itself, so each execution has one for each value. */
  private static final Map<Object, Map<List<@Nullable Object>, Object>> ROWS_BY_EXECUTION =
      new MapMaker().weakKeys().makeMap();

  private CanonicalValues() {}

  /** Returns an equal value of the same Java type, which for a ROW is one array for each value. */
  public static @Nullable Object of(Object execution, @Nullable Object value) {
    if (value instanceof Object[] row) {
      return ROWS_BY_EXECUTION
          .computeIfAbsent(execution, started -> new MapMaker().weakValues().makeMap())
          .computeIfAbsent(key(row), key -> row.clone());
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> of(execution, item)).toList();
    }
    return withUnsignedZero(value);
  }

  private static @Nullable Object withUnsignedZero(@Nullable Object value) {
    if (value instanceof Double number) {
      return number + 0.0;
    }
    return value instanceof Float number ? (Object) (number + 0.0f) : value;
  }

  /** Returns a key that is equal for equal rows, and shares no array or list with the row. */
  public static List<@Nullable Object> key(@Nullable Object[] row) {
    List<@Nullable Object> key = new ArrayList<>(row.length);
    for (Object value : row) {
      if (value instanceof Object[] fields) {
        key.add(key(fields));
      } else if (value instanceof List<?> items) {
        key.add(key(items.toArray()));
      } else {
        key.add(
            value instanceof BigDecimal number
                ? number.stripTrailingZeros()
                : withUnsignedZero(value));
      }
    }
    return key;
  }
}
