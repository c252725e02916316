package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Batch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Arrow's packed bits, for validity or for booleans, from any bit of a buffer on. */
final class PackedBits {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** For each byte, eight bytes that are 1 where its bits are clear. */
  private static final long[] CLEAR_BITS = new long[256];

  static {
    for (int value = 0; value < CLEAR_BITS.length; value++) {
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        CLEAR_BITS[value] |= (~value >>> bit & 1L) << (Byte.SIZE * bit);
      }
    }
  }

  private final ByteBuffer bytes;
  private final int shift;

  PackedBits(Region region, long first, int count) {
    this.shift = (int) (first & 7);
    this.bytes = region.slice(first >>> 3, (shift + 7L + count) >>> 3);
  }

  /** The bit of a row, as 0 or 1. */
  int get(int row) {
    int bit = row + shift;
    return bytes.get(bit >>> 3) >>> (bit & 7) & 1;
  }

  /** Writes 1 for each selected row whose bit is clear, and 0 for the rest. */
  void readClear(int[] rows, int count, byte[] into) {
    int i = 0;
    if (rows == Batch.ALL && shift == 0) {
      for (; i + Byte.SIZE <= count; i += Byte.SIZE) {
        LONGS.set(into, i, CLEAR_BITS[bytes.get(i >>> 3) & 0xFF]);
      }
    }
    for (; i < count; i++) {
      into[i] = (byte) (get(rows[i]) ^ 1);
    }
  }
}
