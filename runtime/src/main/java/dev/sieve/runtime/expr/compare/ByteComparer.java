package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.function.TextKernels;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Compares strings or binaries by their bytes, without decoding them. */
final class ByteComparer extends Comparer {

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final boolean text;

  ByteComparer(boolean text) {
    this.text = text;
  }

  @Override
  Vector newKeys() {
    return new BytesVector();
  }

  @Override
  void compare(Vector left, ComparisonOperator comparison, Vector right, int step, byte[] truth) {
    BytesVector a = (BytesVector) left;
    BytesVector b = (BytesVector) right;
    int count = left.size();
    if (comparison == ComparisonOperator.EQUAL) {
      for (int i = 0; i < count; i++) {
        int length = length(a, i);
        boolean equal =
            length == length(b, i & step) && mismatch(a, i, b, i & step, length) >= length;
        truth[i] = equal ? Truth.TRUE : Truth.FALSE;
      }
    } else {
      for (int i = 0; i < count; i++) {
        truth[i] = comparison.truth(Integer.signum(compare(a, i, b, i & step)));
      }
    }
  }

  private int compare(BytesVector a, int i, BytesVector b, int j) {
    if (text && (TextKernels.isMalformed(a, i) || TextKernels.isMalformed(b, j))) {
      return decode(a, i).compareTo(decode(b, j));
    }
    int common = Math.min(length(a, i), length(b, j));
    int at = mismatch(a, i, b, j, common);
    if (at >= common) {
      return length(a, i) - length(b, j);
    }
    return rank(a.data()[a.starts()[i] + at]) - rank(b.data()[b.starts()[j] + at]);
  }

  /** Java sorts U+E000 to U+FFFF, which begin with 0xEE or 0xEF, after the supplementary planes. */
  private int rank(byte value) {
    int unsigned = value & 0xFF;
    return text && (unsigned | 1) == 0xEF ? unsigned + 0x100 : unsigned;
  }

  /**
   * The place of the first differing byte, or at least {@code length}. It reads whole words, which
   * for short keys is quicker than {@link java.util.Arrays#mismatch}.
   */
  private static int mismatch(BytesVector a, int i, BytesVector b, int j, int length) {
    int x = a.starts()[i];
    int y = b.starts()[j];
    int at = 0;
    long difference = word(a, x) ^ word(b, y);
    while (difference == 0 && at + Long.BYTES < length) {
      at += Long.BYTES;
      difference = word(a, x + at) ^ word(b, y + at);
    }
    return at + (Long.numberOfTrailingZeros(difference) >>> 3);
  }

  private static long word(BytesVector keys, int offset) {
    return (long) WORDS.get(keys.data(), offset);
  }

  private static int length(BytesVector keys, int i) {
    return keys.ends()[i] - keys.starts()[i];
  }

  private static String decode(BytesVector keys, int i) {
    return BytesVector.decode(keys.data(), keys.starts()[i], keys.ends()[i]);
  }
}
