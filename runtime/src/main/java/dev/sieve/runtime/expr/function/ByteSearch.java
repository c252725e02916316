package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads a string of a {@link BytesVector} eight bytes at a time, which its slack allows. */
public final class ByteSearch {
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = EACH_BYTE << 7;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private ByteSearch() {}

  /** The offset at which some bytes, at least one, first occur in a range, or -1. */
  public static int indexOf(byte[] sought, byte[] data, int start, int end) {
    int length = sought.length;
    int lastStart = end - length;
    long first = (sought[0] & 0xFF) * EACH_BYTE;
    long last = (sought[length - 1] & 0xFF) * EACH_BYTE;
    for (int at = start; at <= lastStart; at += Long.BYTES) {
      long differs = (word(data, at) ^ first) | (word(data, at + length - 1) ^ last);
      for (long hits = (differs - EACH_BYTE) & ~differs & HIGH_BITS; hits != 0; hits &= hits - 1) {
        int found = at + (Long.numberOfTrailingZeros(hits) >>> 3);
        if (found > lastStart) {
          return -1;
        } else if (length == 1
            ? data[found] == sought[0]
            : Arrays.equals(data, found, found + length, sought, 0, length)) {
          return found;
        }
      }
    }
    return -1;
  }

  /** The number of characters that start in a range of UTF-8. */
  static int characters(byte[] data, int start, int end) {
    int continuations = 0;
    for (int at = start; at < end; at += Long.BYTES) {
      long word = word(data, at);
      long marks = word & ~(word << 1) & HIGH_BITS;
      int rest = end - at;
      continuations += Long.bitCount(rest >= Long.BYTES ? marks : marks << -(Byte.SIZE * rest));
    }
    return end - start - continuations;
  }

  /**
   * Changes the case of the 26 letters from one on, in the first bytes of an array and maybe in its
   * slack. Returns true only if all are ASCII.
   */
  static boolean flipCase(byte[] data, int length, char firstLetter) {
    long toFirst = (0x80 - firstLetter) * EACH_BYTE;
    long pastLast = toFirst - ('z' - 'a' + 1) * EACH_BYTE;
    long all = 0;
    for (int at = 0; at < length; at += Long.BYTES) {
      long word = word(data, at);
      all |= word;
      long low = word & ~HIGH_BITS;
      long letters = (low + toFirst) & ~(low + pastLast) & ~word & HIGH_BITS;
      WORDS.set(data, at, word ^ (letters >>> 2));
    }
    return (all & HIGH_BITS) == 0;
  }

  private static long word(byte[] data, int at) {
    return (long) WORDS.get(data, at);
  }
}
