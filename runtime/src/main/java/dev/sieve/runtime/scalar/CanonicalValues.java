package dev.sieve.runtime.scalar;

import com.google.common.cache.CacheBuilder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** Makes values that SQL takes for one group equal under {@link Object#equals}. */
public final class CanonicalValues {
  /**
   * A ROW is a Java array, which equals only itself. An entry lasts for as long as some hash table
   * holds its array.
   */
  private static final ConcurrentMap<List<@Nullable Object>, Object> ROWS =
      CacheBuilder.newBuilder().weakValues().<List<@Nullable Object>, Object>build().asMap();

  private CanonicalValues() {}

  /** Returns an equal value of the same Java type, which for a ROW is one array for each value. */
  public static @Nullable Object of(@Nullable Object value) {
    if (value instanceof Double number) {
      return number + 0.0;
    } else if (value instanceof Float number) {
      return number + 0.0f;
    } else if (value instanceof Object[] row) {
      return ROWS.computeIfAbsent(key(row), key -> row.clone());
    } else if (value instanceof List<?> items) {
      return items.stream().map(CanonicalValues::of).toList();
    }
    return value;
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
        key.add(value instanceof BigDecimal number ? number.stripTrailingZeros() : of(value));
      }
    }
    return key;
  }
}
