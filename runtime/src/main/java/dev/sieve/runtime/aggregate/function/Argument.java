package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ScaledColumn;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A column that a function reads.
 *
 * @param type the form in which it is read, and in which a result of its SQL type is held
 * @param scale that of a DECIMAL, or zero
 */
public record Argument(int column, ValueType type, int scale) {
  /** Whether each value is a {@code long}, or the bits of a {@code double}. */
  boolean isWord() {
    return type.compareTo(ValueType.DOUBLE) <= 0;
  }

  /** A vector for values that {@linkplain #isWord are words}. */
  LongVector newWords() {
    return new LongVector(type.isFloatingPoint() ? Column::readDoubles : Column::readLongs);
  }

  /** A column of this type, from words or unscaled decimals. */
  Column column(long[] words, byte @Nullable [] nulls) {
    if (type == ValueType.DECIMAL) {
      return new ScaledColumn(words, scale, nulls);
    }
    return type.isFloatingPoint()
        ? new DoubleColumn(type, words, nulls)
        : new LongColumn(type, words, nulls);
  }
}
