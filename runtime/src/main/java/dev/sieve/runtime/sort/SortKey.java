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
    return value == null ? null : order.keyWithOneZero(value);
  }

  /** An ascending column of integers, such as the ids of groups. */
  public static SortKey ofIntegers(int column) {
    return new SortKey(column, new ValueOrder(ValueOrder.Kind.INTEGER, null), 0, false, false);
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
