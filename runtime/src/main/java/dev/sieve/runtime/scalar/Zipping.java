package dev.sieve.runtime.scalar;

import dev.sieve.runtime.SieveException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets collections side by side, for an UNNEST of several. */
public final class Zipping {
  /** The width of a collection whose items are each one column, as they are. */
  public static final int WHOLE = -1;

  private Zipping() {}

  /**
   * Adds the items of a collection to rows, as further columns. The shorter of the two is filled up
   * with NULLs.
   *
   * @param rows what an earlier call gave, or null
   * @param items an array, a multiset or a map. NULL counts as empty
   * @param width the number of columns of each item, or {@link #WHOLE}
   */
  public static List<List<@Nullable Object>> zip(
      @Nullable Object rows, int rowWidth, @Nullable Object items, int width) {
    Iterator<?> left = iterator(rows);
    Iterator<?> right = iterator(items);
    List<List<@Nullable Object>> zipped = new ArrayList<>();
    while (left.hasNext() || right.hasNext()) {
      List<@Nullable Object> row = new ArrayList<>();
      addColumns(left.hasNext() ? left.next() : null, rowWidth, row);
      addColumns(right.hasNext() ? right.next() : null, width, row);
      zipped.add(row);
    }
    return zipped;
  }

  private static Iterator<?> iterator(@Nullable Object collection) {
    if (collection instanceof Map<?, ?> map) {
      return map.entrySet().iterator();
    }
    return collection == null ? Collections.emptyIterator() : ((Iterable<?>) collection).iterator();
  }

  private static void addColumns(@Nullable Object item, int width, List<@Nullable Object> row) {
    if (width == WHOLE) {
      row.add(item);
    } else if (item instanceof Map.Entry<?, ?> entry) {
      row.add(entry.getKey());
      row.add(entry.getValue());
    } else if (item instanceof Object[] fields) {
      Collections.addAll(row, fields);
    } else if (item instanceof List<?> fields) {
      row.addAll(fields);
    } else if (item == null) {
      for (int i = 0; i < width; i++) {
        row.add(null);
      }
    } else {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "An UNNEST of several collections cannot take apart a " + item.getClass().getName());
    }
  }
}
