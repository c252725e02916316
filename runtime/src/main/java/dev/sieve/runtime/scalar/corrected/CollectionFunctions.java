package dev.sieve.runtime.scalar.corrected;

import dev.sieve.runtime.scalar.CanonicalValues;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Functions of arrays, maps and rows. */
public final class CollectionFunctions {
  private CollectionFunctions() {}

  /** An array or a multiset, which is empty in place of NULL. */
  public static Object itemsOrNone(@Nullable Object items) {
    return items == null ? List.of() : items;
  }

  /** A collection of rows of so many fields, in which nothing but a field is NULL. */
  public static Object rowsOrNone(@Nullable Object rows, int width) {
    return ((List<?>) itemsOrNone(rows))
        .stream().map(row -> row == null ? new Object[width] : row).toList();
  }

  /** A map, which is empty in place of NULL. */
  public static Object entriesOrNone(@Nullable Object entries) {
    return entries == null ? Map.of() : entries;
  }

  /** Whether two maps have equal entries, in any order. */
  public static boolean sameEntries(Object a, Object b) {
    return entries(a).equals(entries(b));
  }

  /** The second of two values. Its caller gives NULL if the first is. */
  public static Object second(Object unusedFirst, Object value) {
    return value;
  }

  private static Set<List<@Nullable Object>> entries(Object map) {
    Set<List<@Nullable Object>> entries = new HashSet<>();
    ((Map<?, ?>) map)
        .forEach((key, value) -> entries.add(CanonicalValues.key(new Object[] {key, value})));
    return entries;
  }
}
