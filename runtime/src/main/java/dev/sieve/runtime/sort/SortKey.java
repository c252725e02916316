package dev.sieve.runtime.sort;

import org.jspecify.annotations.Nullable;

/**
 * A column of an ORDER BY.
 *
 * @param scale that of a DECIMAL, or zero
 */
public record SortKey(
    int column, ValueOrder order, int scale, boolean descending, boolean nullsFirst) {
  /** What stands for a value in {@link #compare}. */
  public @Nullable Object key(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    Object key = order.key(value);
    // The two zeros are equal, so that the next key decides.
    return key instanceof Double number && number == 0 ? (Object) 0.0 : key;
  }

  /** Negative if the row with key {@code a} comes first. */
  public int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return nullsFirst
          ? Boolean.compare(a != null, b != null)
          : Boolean.compare(a == null, b == null);
    }
    return descending ? ValueOrder.compare(b, a) : ValueOrder.compare(a, b);
  }
}
