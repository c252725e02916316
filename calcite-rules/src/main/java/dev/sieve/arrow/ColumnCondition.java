package dev.sieve.arrow;

import com.google.common.collect.Range;
import java.util.List;
import org.apiguardian.api.API;

/**
 * The values that a needed row may have in one column of an {@link ArrowStorage}.
 *
 * <p>Values are as the column's vectors hold them:
 *
 * <ul>
 *   <li>{@link Long} for an integer, and for a date, a time, a timestamp or a duration in the
 *       column's own unit. These ranges are closed.
 *   <li>{@link java.math.BigDecimal} for a decimal.
 *   <li>{@link Double} for a floating-point number, with NaN above all others. Zero stands for both
 *       zeros.
 *   <li>{@link String} for text, in the order of {@link String#compareTo}.
 * </ul>
 *
 * <p>A column of any other type gets no condition.
 *
 * @param column the column's name
 * @param ranges the values but NULL, in ascending order. A single value is a range of its own
 * @param nulls whether NULL is among them
 */
@API(status = API.Status.STABLE)
public record ColumnCondition(String column, List<Range<?>> ranges, boolean nulls) {
  /**
   * Whether a part of the table may have a needed row.
   *
   * @param least no value of the column in the part is less
   * @param greatest no value is greater
   * @param hasNulls whether the column may be NULL there
   */
  @SuppressWarnings("unchecked") // A value of another class is the caller's error.
  public <C extends Comparable<? super C>> boolean mayMatch(C least, C greatest, boolean hasNulls) {
    Range<C> part = Range.closed(withOneZero(least), withOneZero(greatest));
    return (nulls && hasNulls)
        || ranges.stream().anyMatch(range -> ((Range<C>) range).isConnected(part));
  }

  @SuppressWarnings("unchecked")
  private static <C> C withOneZero(C value) {
    return value instanceof Double number ? (C) (Double) (number + 0.0) : value;
  }
}
