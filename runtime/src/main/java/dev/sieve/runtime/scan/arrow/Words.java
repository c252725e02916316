package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.vector.Batch;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** Integers of 1, 2, 4 or 8 bytes: values, offsets, dictionary indices or the bits of floats. */
final class Words {
  private final ByteBuffer bytes;
  private final int width;

  /** Clears the sign extension of an unsigned word. */
  private final long mask;

  Words(Region region, int width, boolean signed, long first, int count) {
    this.bytes = region.slice(Math.multiplyExact(first, width), (long) count * width);
    this.width = width;
    this.mask = signed ? -1 : -1L >>> (Long.SIZE - Byte.SIZE * width);
  }

  long get(int row) {
    return mask
        & switch (width) {
          case Long.BYTES -> bytes.getLong(row << 3);
          case Integer.BYTES -> bytes.getInt(row << 2);
          case Short.BYTES -> bytes.getShort(row << 1);
          default -> bytes.get(row);
        };
  }

  void read(int[] rows, int count, long[] into) {
    if (rows == Batch.ALL) {
      readFirst(count, into);
    } else if (width == Long.BYTES) {
      gatherLongs(bytes, rows, count, into);
    } else if (width == Integer.BYTES) {
      gatherInts(bytes, mask, rows, count, into);
    } else {
      for (int i = 0; i < count; i++) {
        into[i] = get(rows[i]);
      }
    }
  }

  /** Copies consecutive words if they have four bytes, and returns whether they have. */
  boolean copyInts(int first, int count, int[] into) {
    if (width == Integer.BYTES) {
      bytes.asIntBuffer().get(first, into, 0, count);
    }
    return width == Integer.BYTES;
  }

  private void readFirst(int count, long[] into) {
    switch (width) {
      case Long.BYTES -> bytes.asLongBuffer().get(0, into, 0, count);
      case Integer.BYTES -> widenInts(bytes.asIntBuffer(), mask, count, into);
      default -> {
        for (int i = 0; i < count; i++) {
          into[i] = get(i);
        }
      }
    }
  }

  private static void widenInts(IntBuffer ints, long mask, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = ints.get(i) & mask;
    }
  }

  private static void gatherInts(ByteBuffer bytes, long mask, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = bytes.getInt(rows[i] << 2) & mask;
    }
  }

  private static void gatherLongs(ByteBuffer bytes, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = bytes.getLong(rows[i] << 3);
    }
  }
}
