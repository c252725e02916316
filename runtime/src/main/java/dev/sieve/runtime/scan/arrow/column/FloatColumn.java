package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.apache.arrow.memory.util.Float16;

/** Floating-point numbers of 2, 4 or 8 bytes. */
final class FloatColumn extends SliceColumn {
  private final Words words;
  private final int width;

  FloatColumn(Slice slice, int width) {
    super(slice);
    this.words = slice.words(width, true);
    this.width = width;
  }

  @Override
  Object value(int row) {
    if (width == Double.BYTES) {
      return Double.longBitsToDouble(words.get(row));
    }
    return toFloat(words.get(row));
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    long[] values = into.values();
    words.read(rows, count, values);
    if (width != Double.BYTES) {
      for (int i = 0; i < count; i++) {
        values[i] = Double.doubleToRawLongBits(toFloat(values[i]));
      }
    }
    markNulls(rows, count, into);
  }

  @Override
  public ValueType type() {
    return width == Double.BYTES ? ValueType.DOUBLE : ValueType.FLOAT;
  }

  private float toFloat(long bits) {
    return width == Float.BYTES ? Float.intBitsToFloat((int) bits) : Float16.toFloat((short) bits);
  }
}
