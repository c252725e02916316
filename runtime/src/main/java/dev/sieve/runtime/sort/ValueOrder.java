package dev.sieve.runtime.sort;

import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import java.text.CollationKey;
import java.text.Collator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.function.Functions;
import org.apache.calcite.linq4j.tree.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * The order of one SQL type's values. NaN is above everything. So that MIN and MAX never depend on
 * the order of the rows, {@code -0.0} is below zero.
 *
 * @param collator orders text, in place of its UTF-16 code units
 * @param items the order of each field of a ROW, or the one order of an ARRAY's elements
 */
public record ValueOrder(Kind kind, @Nullable Collator collator, List<ValueOrder> items) {
  /** What the values are compared as. */
  public enum Kind {
    /** Signed integers, booleans, dates, times and intervals. */
    INTEGER,
    FLOAT,
    /** Decimals and unsigned integers. */
    DECIMAL,
    TEXT,
    BINARY,
    /** Rows and arrays, item by item. A NULL item is above all others. */
    NESTED,
    /** Objects of any class, as Calcite's sort orders them. */
    NATURAL
  }

  /** The order of a type that has no items. */
  public ValueOrder(Kind kind, @Nullable Collator collator) {
    this(kind, collator, List.of());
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
      case TEXT -> collator == null ? value.toString() : Collated.of(collator, value.toString());
      case BINARY -> value instanceof byte[] bytes ? new ByteString(bytes) : value;
      case NESTED -> nested(value);
      case NATURAL -> new Untyped(value);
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

  /** Like {@link #key}, but the two zeros are equal, so that what follows decides. */
  Object keyWithOneZero(Object value) {
    Object key = key(value);
    return key instanceof Double number && number == 0 ? (Object) 0.0 : key;
  }

  /** Whether the values are numbers of some kind. */
  public boolean isNumeric() {
    return kind == Kind.INTEGER || kind == Kind.FLOAT || kind == Kind.DECIMAL;
  }

  /** Whether the values have bytes that compare as they do. */
  public boolean isBytes() {
    return kind == Kind.BINARY || (kind == Kind.TEXT && collator == null);
  }

  private Object nested(Object value) {
    if (items.size() > 1 && !(value instanceof Object[] || value instanceof List)) {
      // Calcite may represent a row by a class of its own, which compares itself.
      return new Untyped(value);
    }
    List<@Nullable Object> keys = new ArrayList<>();
    for (Object item : itemsOf(value)) {
      ValueOrder order = items.get(items.size() == 1 ? 0 : keys.size());
      keys.add(item == null ? null : order.keyWithOneZero(item));
    }
    return new Nested(keys);
  }

  /** Calcite may represent a row of one field by that field. */
  private static Collection<?> itemsOf(Object value) {
    if (value instanceof Object[] fields) {
      return Arrays.asList(fields);
    } else if (value instanceof Collection<?> elements) {
      return elements;
    }
    return value.getClass().isArray() && !(value instanceof byte[])
        ? Primitive.asList(value)
        : List.of(value);
  }

  private record Nested(List<@Nullable Object> keys) implements Comparable<Nested> {
    @Override
    public int compareTo(Nested other) {
      for (int i = 0; i < Math.min(keys.size(), other.keys.size()); i++) {
        Object mine = keys.get(i);
        Object theirs = other.keys.get(i);
        int sign =
            mine == null || theirs == null
                ? Boolean.compare(mine == null, theirs == null)
                : compare(mine, theirs);
        if (sign != 0) {
          return sign;
        }
      }
      return Integer.compare(keys.size(), other.keys.size());
    }
  }

  /**
   * Collation keys are quick to compare, but can be equal for strings that {@code =} tells apart.
   */
  private record Collated(CollationKey key, Collator collator) implements Comparable<Collated> {
    static Collated of(Collator shared, String text) {
      synchronized (shared) {
        return new Collated(shared.getCollationKey(text), shared);
      }
    }

    @Override
    public int compareTo(Collated other) {
      int sign = key.compareTo(other.key);
      if (sign != 0 || key.getSourceString().equals(other.key.getSourceString())) {
        return sign;
      }
      synchronized (collator) {
        return collator.compare(key.getSourceString(), other.key.getSourceString());
      }
    }
  }

  private record Untyped(Object value) implements Comparable<Untyped> {
    @Override
    public int compareTo(Untyped other) {
      // Calcite compares numbers as decimals, and so fails on an infinity or a NaN.
      if (value instanceof Number a
          && other.value instanceof Number b
          && !(Double.isFinite(a.doubleValue()) && Double.isFinite(b.doubleValue()))) {
        return Double.compare(a.doubleValue(), b.doubleValue());
      }
      return Functions.compareLists(List.of(value), List.of(other.value));
    }
  }
}
