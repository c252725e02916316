package dev.sieve.runtime.window;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The arguments that a DISTINCT function has seen in one frame. */
final class DistinctValues {
  private final Set<Object> seen = new HashSet<>();

  /** Returns whether no equal value was there. */
  boolean add(Object value) {
    return seen.add(canonical(value));
  }

  /** A value that {@code equals} another exactly when they are not distinct in SQL. */
  private static Object canonical(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue() + 0.0;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    } else if (value instanceof Object[] fields) {
      return canonical(Arrays.asList(fields));
    } else if (value instanceof List<?> items) {
      return items.stream()
          .map(item -> Optional.ofNullable(item).map(DistinctValues::canonical))
          .toList();
    }
    return value;
  }
}
