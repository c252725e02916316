package dev.sieve.runtime.vector;

import java.text.Collator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.tree.Primitive;
import org.jspecify.annotations.Nullable;

/** How values become keys that are equal exactly when Calcite's {@code =} says the values are. */
public sealed interface KeyType {
  /** Keys for the rows that are looked up. */
  Vector newKeys();

  /** Keys for the members of a set or a table. */
  default Vector newMemberKeys() {
    return newKeys();
  }

  /**
   * The key of a boxed value, as an object that equals exactly the keys of the values in its group.
   */
  Object key(Object value);

  /** The types that need no parameter. */
  enum Basic implements KeyType {
    /** Integers, booleans, dates, times and intervals. */
    INTEGER,
    /** REAL and DOUBLE: the two zeros share a key, and NaN matches nothing. */
    FLOAT,
    /** Exact numbers of any class and scale. */
    DECIMAL,
    /** Strings, binaries and UUIDs as they are. */
    OBJECT,
    /** Strings and binaries as bytes, which spares a columnar input from decoding them. */
    BYTES;

    /** A NaN that is looked up and a NaN that is a member get different keys. */
    private static final long PROBE_NAN = 0x7ff8_0000_0000_0001L;

    private static final long MEMBER_NAN = 0x7ff8_0000_0000_0002L;

    @Override
    public Vector newKeys() {
      return switch (this) {
        case INTEGER -> new LongVector();
        case FLOAT -> floats(PROBE_NAN);
        case DECIMAL -> new ObjectVector(Basic::decimalKey, false);
        case OBJECT -> new ObjectVector(Basic::objectKey, true);
        case BYTES -> new BytesVector();
      };
    }

    @Override
    public Vector newMemberKeys() {
      return this == FLOAT ? floats(MEMBER_NAN) : newKeys();
    }

    @Override
    public Object key(Object value) {
      return switch (this) {
        case INTEGER -> Long.valueOf(LongVector.toLong(value));
        case FLOAT -> Double.valueOf(((Number) value).doubleValue() + 0.0);
        case DECIMAL -> decimalKey(value);
        case OBJECT, BYTES -> objectKey(value);
      };
    }

    private static LongVector floats(long nan) {
      return new LongVector(
          (column, rows, count, into) -> {
            column.readDoubles(rows, count, into);
            long[] bits = into.values();
            for (int i = 0; i < count; i++) {
              // Adding zero turns -0.0 into 0.0.
              double value = Double.longBitsToDouble(bits[i]) + 0.0;
              bits[i] = Double.isNaN(value) ? nan : Double.doubleToRawLongBits(value);
            }
          });
    }

    private static Object decimalKey(Object value) {
      return DecimalVector.toDecimal(value).stripTrailingZeros();
    }

    /** A table of Java objects may hold a {@code char} or a {@code byte[]}. */
    private static Object objectKey(Object value) {
      if (value instanceof byte[] bytes) {
        return new ByteString(bytes);
      }
      return value instanceof Character ? value.toString() : value;
    }
  }

  /** Strings that a collator compares. */
  record Collated(Collator collator) implements KeyType {
    @Override
    public Vector newKeys() {
      return new ObjectVector(CollatedKey.under(collator), false);
    }

    @Override
    public Object key(Object value) {
      return CollatedKey.under(collator).apply(value);
    }
  }

  /**
   * Rows or arrays, compared item by item with NULLs together, as in a group.
   *
   * @param items the type of each field of a row, or the one type of an array's elements
   */
  record Nested(List<KeyType> items) implements KeyType {
    @Override
    public Vector newKeys() {
      return new ObjectVector(this::key, false);
    }

    @Override
    public Object key(Object value) {
      List<@Nullable Object> keys = new ArrayList<>();
      for (Object item : itemsOf(value)) {
        keys.add(item == null ? null : items.get(items.size() == 1 ? 0 : keys.size()).key(item));
      }
      return keys;
    }

    /** Calcite may represent a row of one field by that field. */
    private static Collection<?> itemsOf(Object value) {
      if (value instanceof Object[] fields) {
        return Arrays.asList(fields);
      }
      if (value instanceof Collection<?> elements) {
        return elements;
      }
      return value.getClass().isArray() && !(value instanceof byte[])
          ? Primitive.asList(value)
          : List.of(value);
    }
  }
}
