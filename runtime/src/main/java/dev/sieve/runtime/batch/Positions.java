package dev.sieve.runtime.batch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Lists the positions at which an array of flags or truth values has a given value.
 *
 * <p>Where each position is stored depends on the data, and many processors hold back every later
 * load until such an address is known. So kernels write flags first, at fixed places, and this
 * class reads them eight at a time.
 */
public final class Positions {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  private Positions() {}

  /**
   * Writes the positions below {@code size} whose value, from 0 to 3, is {@code wanted}, and
   * returns their number.
   */
  public static int of(byte[] values, int size, int wanted, int[] out) {
    long pattern = wanted * EACH_BYTE;
    int count = 0;
    int i = 0;
    for (; i + Long.BYTES <= size; i += Long.BYTES) {
      long different = (long) WORD.get(values, i) ^ pattern;
      long equal = ~(different | different >>> 1) & EACH_BYTE;
      // Byte n of the product counts the matches in bytes 0 to n.
      long sums = equal * EACH_BYTE;
      out[count] = i;
      out[count + ((int) sums & 0xFF)] = i + 1;
      out[count + ((int) (sums >>> 8) & 0xFF)] = i + 2;
      out[count + ((int) (sums >>> 16) & 0xFF)] = i + 3;
      out[count + ((int) (sums >>> 24) & 0xFF)] = i + 4;
      out[count + ((int) (sums >>> 32) & 0xFF)] = i + 5;
      out[count + ((int) (sums >>> 40) & 0xFF)] = i + 6;
      out[count + ((int) (sums >>> 48) & 0xFF)] = i + 7;
      count += (int) (sums >>> 56);
    }
    for (; i < size; i++) {
      out[count] = i;
      count += values[i] == wanted ? 1 : 0;
    }
    return count;
  }
}
