package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.nio.Buffer;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Integers, dates, times and intervals. */
final class IntegerColumn extends SliceColumn {
  private final Words words;
  private final ValueType type;

  /** Changes the unit, and throws {@link ArithmeticException} if it cannot. */
  private final @Nullable LongUnaryOperator convert;

  IntegerColumn(
      Slice slice, int width, boolean signed, ValueType type, @Nullable LongUnaryOperator convert) {
    super(slice);
    this.words = slice.words(width, signed);
    this.type = type;
    this.convert = convert;
  }

  @Override
  Object value(int row) {
    long word = words.get(row);
    return type.box(convert == null ? word : convert(convert, word));
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    long[] values = into.values();
    words.read(rows, count, values);
    markNulls(rows, count, into);
    if (convert != null) {
      byte[] nulls = into.nulls();
      for (int i = 0; i < count; i++) {
        // The word under a NULL may be anything, so it is replaced by zero.
        values[i] = convert(convert, values[i] & (nulls[i] - 1));
      }
    }
  }

  @Override
  public boolean showIntegers(Consumer<Buffer> reader) {
    Buffer integers = convert == null ? words.asSigned() : null;
    if (integers != null) {
      reader.accept(integers);
    }
    return integers != null;
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    if (convert == null) {
      words.read(rows, count, into.unscaled());
      markNulls(rows, count, into);
    } else {
      super.readDecimals(rows, count, into);
    }
  }

  @Override
  public ValueType type() {
    return type;
  }

  private long convert(LongUnaryOperator convert, long word) {
    try {
      return convert.applyAsLong(word);
    } catch (ArithmeticException e) {
      throw origin.error("the value " + word + " is outside the range of its SQL type", e);
    }
  }
}
