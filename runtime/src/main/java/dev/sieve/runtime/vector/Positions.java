package dev.sieve.runtime.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Lists the positions at which an array of flags or truth values has a given value. Kernels write
 * flags at fixed places, which keeps their loops free of dependencies, and this reads them by the
 * word.
 */
public final class Positions {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  /** Multiplying by this gathers the low bit of each byte in the top byte. */
  private static final long GATHER = 0x0102_0408_1020_4080L;

  private Positions() {}

  /**
   * Writes the positions below {@code size} whose value, from 0 to 3, is {@code wanted}, and
   * returns their number.
   */
  public static int of(byte[] values, int size, int wanted, int[] out) {
    long pattern = wanted * EACH_BYTE;
    int count = 0;
    int i = 0;
    for (; i + Long.SIZE <= size; i += Long.SIZE) {
      long matches = 0;
      for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
        long different = (long) WORD.get(values, i + at) ^ pattern;
        long equal = ~(different | different >>> 1) & EACH_BYTE;
        matches |= (equal * GATHER) >>> 56 << at;
      }
      for (; matches != 0; matches &= matches - 1) {
        out[count++] = i + Long.numberOfTrailingZeros(matches);
      }
    }
    for (; i < size; i++) {
      out[count] = i;
      count += ((values[i] ^ wanted) - 1) >>> 31;
    }
    return count;
  }
}
