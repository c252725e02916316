package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Integers, dates, times and intervals. */
final class IntegerColumn extends SliceColumn {
  /**
   * How words become Calcite's values.
   *
   * @param convert changes the unit, and throws {@link ArithmeticException} if it cannot
   * @param stored the type that boxes as {@code box} does, if there is one
   */
  record Meaning(
      @Nullable LongUnaryOperator convert, LongFunction<Object> box, @Nullable ValueType stored) {}

  private final Words words;
  private final Meaning meaning;

  IntegerColumn(Slice slice, int width, boolean signed, Meaning meaning) {
    super(slice);
    this.words = slice.words(width, signed);
    this.meaning = meaning;
  }

  @Override
  Object value(int row) {
    LongUnaryOperator convert = meaning.convert();
    long word = words.get(row);
    return meaning.box().apply(convert == null ? word : convert(convert, word));
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    long[] values = into.values();
    words.read(rows, count, values);
    markNulls(rows, count, into);
    LongUnaryOperator convert = meaning.convert();
    if (convert != null) {
      byte[] nulls = into.nulls();
      for (int i = 0; i < count; i++) {
        // The word under a NULL may be anything, so it is replaced by zero.
        values[i] = convert(convert, values[i] & (nulls[i] - 1));
      }
    }
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    if (meaning.convert() == null && meaning.stored() != null) {
      words.read(rows, count, into.unscaled());
      markNulls(rows, count, into);
    } else {
      super.readDecimals(rows, count, into);
    }
  }

  @Override
  public ValueType type() {
    return Objects.requireNonNullElse(meaning.stored(), ValueType.OBJECT);
  }

  private long convert(LongUnaryOperator convert, long word) {
    try {
      return convert.applyAsLong(word);
    } catch (ArithmeticException e) {
      throw origin.error("the value " + word + " is outside the range of its SQL type", e);
    }
  }
}
