package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.memory.OversizedBatch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Kernels on strings that a column holds as UTF-8. They decline strings that are boxed already.
 *
 * <p>Calcite counts in UTF-16 units, of which a character of up to three bytes is one. The kernels
 * that count decline a batch that has a longer one.
 */
public final class TextKernels {
  /** The least first byte of a four-byte character. The mark of a malformed string is above it. */
  private static final int FOUR_BYTES = 0xF0;

  private TextKernels() {}

  /** SUBSTRING of a string, a start that counts from 1, and maybe a length. */
  public static Kernel.Partial substring() {
    return operands -> {
      if (operands.isBoxed(0)) {
        return null;
      }
      long[] positions = operands.words(1);
      long[] lengths = operands.count() > 2 ? operands.words(2) : null;
      BytesVector text = operands.bytes(0);
      byte[] data = text.data();
      int[] starts = text.starts();
      int[] ends = text.ends();
      for (int i = 0, count = operands.size(); i < count; i++) {
        long from = Math.max(positions[i], 1);
        long length = lengths == null ? Integer.MAX_VALUE : positions[i] + lengths[i] - from;
        int start = skip(data, starts[i], ends[i], from - 1);
        int end = start < 0 ? -1 : skip(data, start, ends[i], length);
        if (end < 0 || (lengths != null && lengths[i] < 0)) {
          return null;
        }
        starts[i] = start;
        ends[i] = end;
      }
      return new PackedBytesColumn(ValueType.TEXT, data, starts, ends, operands.nulls());
    };
  }

  public static Kernel.Partial length() {
    return onUtf8(
        (text, operands) -> {
          long[] lengths = operands.results();
          for (int i = 0, count = operands.size(); i < count; i++) {
            lengths[i] = ByteSearch.characters(text.data(), text.starts()[i], text.ends()[i]);
          }
          return new LongColumn(ValueType.INT, lengths, operands.nulls());
        });
  }

  /** UPPER, which leaves the strings that are not ASCII to a function. */
  public static Kernel upper(UnaryOperator<String> calcite) {
    return changeCase('a', calcite);
  }

  /** LOWER, in the same way. */
  public static Kernel lower(UnaryOperator<String> calcite) {
    return changeCase('A', calcite);
  }

  public static Kernel.Partial concat() {
    return operands -> {
      if (operands.isBoxed(0) && operands.isBoxed(1)) {
        return null;
      }
      BytesVector left = operands.bytes(0);
      BytesVector right = operands.bytes(1);
      long length = totalLength(left) + totalLength(right);
      OversizedBatch.check(length, operands.size());
      byte[] data = new byte[Math.toIntExact(length + BytesVector.SLACK)];
      int used = 0;
      for (int i = 0, count = operands.size(); i < count; i++) {
        if (isMalformed(left, i) || isMalformed(right, i)) {
          return null;
        }
        int start = used;
        used = copy(right, i, data, copy(left, i, data, used));
        left.starts()[i] = start;
        left.ends()[i] = used;
      }
      return new PackedBytesColumn(
          ValueType.TEXT, data, left.starts(), left.ends(), operands.nulls());
    };
  }

  /** A loop over the first operand, for batches in which it is all UTF-8. */
  static Kernel.Partial onUtf8(BiFunction<BytesVector, Operands, Column> loop) {
    return operands -> {
      if (operands.isBoxed(0)) {
        return null;
      }
      BytesVector text = operands.bytes(0);
      for (int i = 0, count = operands.size(); i < count; i++) {
        if (isMalformed(text, i)) {
          return null;
        }
      }
      return loop.apply(text, operands);
    };
  }

  /** The strings, whose starts and ends a kernel has moved. */
  static Column ranges(BytesVector text, Operands operands) {
    return new PackedBytesColumn(
        ValueType.TEXT, text.data(), text.starts(), text.ends(), operands.nulls());
  }

  /** The length of an array that holds a copy of the strings. */
  static int capacityFor(BytesVector text) {
    OversizedBatch.check(totalLength(text), text.size());
    return Math.toIntExact(totalLength(text) + BytesVector.SLACK);
  }

  /** Whether a string is not valid Unicode, and so not held as UTF-8. */
  public static boolean isMalformed(BytesVector text, int i) {
    return text.data()[text.starts()[i]] == (byte) 0xFF && text.ends()[i] > text.starts()[i];
  }

  /** Whether a byte is other than the first of its character. */
  public static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  private static Kernel changeCase(char firstLetter, UnaryOperator<String> calcite) {
    Kernel.Partial bytes =
        onUtf8(
            (text, operands) -> {
              if (!ByteSearch.flipCase(text.data(), text.used(), firstLetter)) {
                // Both functions start by changing the same ASCII letters.
                for (int i = 0, count = operands.size(); i < count; i++) {
                  int start = text.starts()[i];
                  int end = text.ends()[i];
                  if (ByteSearch.characters(text.data(), start, end) < end - start) {
                    byte[] changed =
                        BytesVector.encode(
                            calcite.apply(BytesVector.decode(text.data(), start, end)));
                    OversizedBatch.check((long) text.used() + changed.length, count);
                    text.set(i, changed, 0, changed.length);
                  }
                }
              }
              return ranges(text, operands);
            });
    return bytes.orCall(given -> calcite.apply((String) given));
  }

  /** The offset after some characters, at most {@code end}, or -1 if one of them is too long. */
  private static int skip(byte[] data, int start, int end, long characters) {
    int at = start;
    for (long left = characters; left > 0 && at < end; left--) {
      int first = data[at++] & 0xFF;
      if (first >= FOUR_BYTES) {
        return -1;
      }
      while (first >= 0x80 && at < end && isContinuation(data[at])) {
        at++;
      }
    }
    return at;
  }

  private static long totalLength(BytesVector text) {
    long total = 0;
    for (int i = 0; i < text.size(); i++) {
      total += text.ends()[i] - text.starts()[i];
    }
    return total;
  }

  private static int copy(BytesVector text, int i, byte[] into, int offset) {
    int length = text.ends()[i] - text.starts()[i];
    System.arraycopy(text.data(), text.starts()[i], into, offset, length);
    return offset + length;
  }
}
