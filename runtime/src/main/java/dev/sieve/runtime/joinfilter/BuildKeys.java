package dev.sieve.runtime.joinfilter;

import dev.sieve.runtime.hash.KeyIndex;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One or all of the keys of a finished build.
 *
 * @param passesNull whether the only key may match when it is NULL
 * @param rows gives the keys, perhaps with duplicates
 * @param size at least the number of distinct keys
 * @param table has exactly these keys, if the build has such a table
 * @param describable whether another system compares the values as the join does
 */
public record BuildKeys(
    List<KeyType> types,
    boolean passesNull,
    Supplier<KeyRows> rows,
    int size,
    @Nullable KeyIndex table,
    boolean describable) {
  boolean isInteger() {
    return types.equals(List.of(KeyType.Basic.INTEGER));
  }

  /** The values of the only key if they are few enough, and their range if they are numbers. */
  DynamicFilter.@Nullable Summary summary(int maxValues, Execution execution) {
    if (!describable || types.size() != 1) {
      return null;
    }
    KeyType type = types.get(0);
    boolean numeric =
        type == KeyType.Basic.INTEGER
            || type == KeyType.Basic.DECIMAL
            || type == KeyType.Basic.FLOAT;
    Comparator<Object> order =
        type == KeyType.Basic.INTEGER
            ? Comparator.comparingLong(LongVector::toLong)
            : type == KeyType.Basic.FLOAT
                ? Comparator.comparingDouble(value -> (Double) value)
                : Comparator.comparing(DecimalVector::toDecimal);
    Map<Object, Object> values = new LinkedHashMap<>();
    Object[] bounds = new Object[2];
    KeyRows source = rows.get();
    boolean[] hasNaN = {false};
    source.forEach(
        execution,
        (from, some, count) -> {
          for (int i = 0; i < count; i++) {
            Object held = source.columns()[0].get(some[i]);
            Object value =
                held == null || type == KeyType.Basic.INTEGER || type == KeyType.Basic.DECIMAL
                    ? held
                    : type.key(held);
            hasNaN[0] |= value instanceof Double number && number.isNaN();
            if (value != null && values.size() <= maxValues) {
              values.putIfAbsent(type.key(value), value);
            }
            if (value != null && numeric) {
              bounds[0] =
                  bounds[0] == null || order.compare(value, bounds[0]) < 0 ? value : bounds[0];
              bounds[1] =
                  bounds[1] == null || order.compare(value, bounds[1]) > 0 ? value : bounds[1];
            }
          }
          return numeric || values.size() <= maxValues;
        });
    return hasNaN[0]
        ? null
        : new DynamicFilter.Summary(
            values.size() > maxValues ? null : List.copyOf(values.values()),
            bounds[0] == null ? null : new DynamicFilter.Bounds(bounds[0], bounds[1]),
            passesNull);
  }
}
