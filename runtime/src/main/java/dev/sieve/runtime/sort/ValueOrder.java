package dev.sieve.runtime.sort;

import dev.sieve.runtime.vector.ComparableItems;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import java.text.Collator;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * The order of one SQL type's values. NaN is above everything. So that MIN and MAX never depend on
 * the order of the rows, {@code -0.0} is below zero.
 *
 * @param collator orders text, in place of its UTF-16 code units
 */
public record ValueOrder(Kind kind, @Nullable Collator collator) {
  /** What the values are compared as. */
  public enum Kind {
    /** Signed integers, booleans, dates, times and intervals. */
    INTEGER,
    FLOAT,
    /** Decimals and unsigned integers. */
    DECIMAL,
    TEXT,
    BINARY,
    /** Objects that have an order of their own. */
    NATURAL
  }

  /** What stands for a value in {@link #compare}. A table may box one SQL type in many classes. */
  public Object key(Object value) {
    return switch (kind) {
      case INTEGER -> LongVector.toLong(value);
      case FLOAT ->
          value instanceof Number number
              ? number.doubleValue()
              : Double.parseDouble(value.toString());
      case DECIMAL -> DecimalVector.toDecimal(value);
      case TEXT -> collator == null ? value.toString() : collationKey(collator, value);
      case BINARY -> value instanceof byte[] bytes ? new ByteString(bytes) : value;
      case NATURAL -> comparable(value);
    };
  }

  /** Compares two {@linkplain #key keys} of one order. */
  @SuppressWarnings("unchecked")
  public static int compare(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }

  /**
   * Turns the bits of a {@code double} into a {@code long} that has its order. All NaNs become one.
   */
  public static long sortable(long bits) {
    long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits));
    return canonical ^ (canonical >> (Long.SIZE - 1) >>> 1);
  }

  /** The inverse of {@link #sortable}. */
  public static long bitsOf(long sortable) {
    return sortable ^ (sortable >> (Long.SIZE - 1) >>> 1);
  }

  /** A ROW or an ARRAY is ordered by its items, of which NULL is the least. */
  private static Object comparable(Object value) {
    if (value instanceof Object[] fields) {
      return comparable(Arrays.asList(fields));
    } else if (value instanceof List<?> items) {
      ComparableItems key = new ComparableItems();
      items.forEach(item -> key.add(item == null ? null : comparable(item)));
      return key;
    }
    return value;
  }

  private static Object collationKey(Collator shared, Object value) {
    synchronized (shared) {
      return shared.getCollationKey(value.toString());
    }
  }
}
