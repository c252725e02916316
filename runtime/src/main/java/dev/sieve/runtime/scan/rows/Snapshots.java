package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.vector.ComparableItems;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Makes values outlive their row. A table promises a value only until it is asked for the next row,
 * and may then change it.
 */
final class Snapshots {
  private boolean borrowed;

  /** Whether a value of this class, the commonest ones first, never changes. */
  static boolean isImmutable(@Nullable Object value) {
    return value instanceof String
        || value instanceof BigDecimal
        || value instanceof Double
        || value == null
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Character
        || value instanceof UUID
        || value instanceof Enum
        || value instanceof BigInteger;
  }

  /** Whether a value of a host's own class has had to be taken as it is, since the last call. */
  boolean takeBorrowed() {
    boolean any = borrowed;
    borrowed = false;
    return any;
  }

  /** The value, or a copy of it. */
  @Nullable Object of(@Nullable Object value) {
    return value == null || isImmutable(value) ? value : copy(value);
  }

  @SuppressWarnings("JavaUtilDate") // Tables hold them.
  private Object copy(Object value) {
    if (value instanceof java.util.Date date) {
      return date.clone();
    } else if (value instanceof CharSequence text) {
      return text.toString();
    } else if (value instanceof Object[] items) {
      @Nullable Object[] copy = items.clone();
      for (int i = 0; i < copy.length; i++) {
        Object item = of(copy[i]);
        // An array of a narrow class cannot take every copy.
        boolean fits = item == null || items.getClass().getComponentType().isInstance(item);
        copy[i] = fits ? item : copy[i];
        borrowed |= !fits;
      }
      return copy;
    } else if (value.getClass().isArray()) {
      int length = java.lang.reflect.Array.getLength(value);
      Object copy =
          java.lang.reflect.Array.newInstance(value.getClass().getComponentType(), length);
      System.arraycopy(value, 0, copy, 0, length);
      return copy;
    } else if (value instanceof ArrayList<?> items) {
      // A clone is of the host's subclass, which one of its functions may ask for.
      return copyItems((List<?>) items.clone());
    } else if (value instanceof LinkedList<?> items) {
      return copyItems((List<?>) items.clone());
    } else if (value instanceof List<?> items) {
      return copyAll(
          items,
          items instanceof Comparable ? new ComparableItems() : new ArrayList<>(items.size()));
    } else if (value instanceof Set<?> items) {
      return copyAll(items, new LinkedHashSet<>());
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = emptyLike(map);
      map.forEach((key, item) -> copy.put(of(key), of(item)));
      return copy;
    }
    // ByteString copies the bytes that it is given. The unsigned numbers are jOOU's.
    borrowed |=
        !(value instanceof ByteString
            || value instanceof java.time.temporal.Temporal
            || value.getClass().getPackageName().equals("org.joou"));
    return value;
  }

  @SuppressWarnings("unchecked") // An item's copy is of the item's type.
  private List<?> copyItems(List<?> own) {
    ((List<@Nullable Object>) own).replaceAll(this::of);
    return own;
  }

  /** A plain {@code HashMap} gets a linked copy, which has its order whatever its capacity. */
  @SuppressWarnings("unchecked") // The map is empty.
  private static Map<@Nullable Object, @Nullable Object> emptyLike(Map<?, ?> map) {
    Object clone =
        map instanceof TreeMap<?, ?> sorted
            ? sorted.clone()
            : map instanceof HashMap<?, ?> hashed && map.getClass() != HashMap.class
                ? hashed.clone()
                : new LinkedHashMap<>();
    Map<@Nullable Object, @Nullable Object> empty = (Map<@Nullable Object, @Nullable Object>) clone;
    empty.clear();
    return empty;
  }

  private Collection<?> copyAll(Collection<?> items, Collection<@Nullable Object> into) {
    items.forEach(item -> into.add(of(item)));
    return into;
  }
}
