package dev.sieve.runtime.vector;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a list that Calcite compares, as it does the lists of its ROW and ARRAY values. NULLs
 * come first.
 */
@SuppressWarnings("ComparableType") // Calcite compares it with lists of its own classes.
public final class ComparableItems extends ArrayList<@Nullable Object>
    implements Comparable<List<?>> {
  private static final long serialVersionUID = 1L;

  @Override
  @SuppressWarnings("unchecked") // The items at one place are of one SQL type.
  public int compareTo(List<?> other) {
    for (int i = 0; i < Math.min(size(), other.size()); i++) {
      Object mine = get(i);
      Object theirs = other.get(i);
      int order =
          mine == null || theirs == null
              ? Boolean.compare(mine != null, theirs != null)
              : ((Comparable<Object>) mine).compareTo(theirs);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(size(), other.size());
  }
}
