package dev.sieve.runtime.expr.dictionary;

import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A function's results by the ids of their arguments, in the form in which kernels read them. */
final class KnownResults {
  private final ValueType type;
  private final boolean isText;
  private final LongVector newWords;
  private final BytesVector newText = new BytesVector();

  /** By id: a number, or the start of a string in the high half and its end in the low. */
  private long[] words = new long[0];

  private byte[] nulls = new byte[0];
  private @Nullable Object[] decimals = new Object[0];
  private byte[] text = new byte[BytesVector.SLACK];
  private int textBytes;

  KnownResults(ValueType type) {
    this.type = type;
    this.isText = type == ValueType.TEXT || type == ValueType.BINARY;
    this.newWords = type.isFloatingPoint() ? new LongVector(Column::readDoubles) : new LongVector();
  }

  int textBytes() {
    return textBytes;
  }

  /** Keeps the results of these ids, all of which are below {@code limit}. */
  void put(int[] ids, Values results, int count, int limit) {
    if (nulls.length < limit) {
      nulls = Arrays.copyOf(nulls, 2 * limit);
      words = Arrays.copyOf(words, 2 * limit);
      decimals = Arrays.copyOf(decimals, type == ValueType.DECIMAL ? 2 * limit : 0);
    }
    if (type == ValueType.DECIMAL) {
      @Nullable Object[] values = results.objects(count);
      for (int i = 0; i < count; i++) {
        decimals[ids[i]] = values[i];
      }
      return;
    }
    results.readInto(isText ? newText : newWords, count);
    for (int i = 0; i < count; i++) {
      nulls[ids[i]] = (isText ? newText : newWords).nulls()[i];
      words[ids[i]] = isText ? keepText(i) : newWords.values()[i];
    }
  }

  /** The results of some ids, by position. */
  Column gather(int[] ids, int count) {
    if (type == ValueType.DECIMAL) {
      @Nullable Object[] values = new Object[count];
      Arrays.setAll(values, i -> decimals[ids[i]]);
      return new ValueColumn(values, 0);
    }
    long[] values = new long[count];
    byte[] flags = new byte[count];
    int anyNull = 0;
    for (int i = 0; i < count; i++) {
      values[i] = words[ids[i]];
      flags[i] = nulls[ids[i]];
      anyNull |= flags[i];
    }
    byte[] marks = anyNull == 0 ? null : flags;
    if (!isText) {
      return type.isFloatingPoint()
          ? new DoubleColumn(type, values, marks)
          : new LongColumn(type, values, marks);
    }
    int[] starts = new int[count];
    int[] ends = new int[count];
    for (int i = 0; i < count; i++) {
      starts[i] = (int) (values[i] >>> Integer.SIZE);
      ends[i] = (int) values[i];
    }
    return new PackedBytesColumn(type, text, starts, ends, marks);
  }

  private long keepText(int i) {
    int start = textBytes;
    int length = newText.ends()[i] - newText.starts()[i];
    textBytes = Math.addExact(start, length);
    if (text.length - BytesVector.SLACK < textBytes) {
      text = Arrays.copyOf(text, Math.max(2 * start, textBytes) + BytesVector.SLACK);
    }
    System.arraycopy(newText.data(), newText.starts()[i], text, start, length);
    return ((long) start << Integer.SIZE) | textBytes;
  }
}
