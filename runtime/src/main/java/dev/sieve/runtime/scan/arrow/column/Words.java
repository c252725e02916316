package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Batch;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Integers of 1, 2, 4 or 8 bytes: values, offsets, dictionary indices or the bits of floats. Each
 * loop is a method of its own, so that the JIT compiles it for one width.
 */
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
    if (width == Long.BYTES) {
      if (rows == Batch.ALL) {
        firstLongs(bytes.asLongBuffer(), count, into);
      } else {
        gatherLongs(bytes, rows, count, into);
      }
    } else if (width == Integer.BYTES) {
      if (rows == Batch.ALL) {
        firstInts(bytes.asIntBuffer(), mask, count, into);
      } else {
        gatherInts(bytes, mask, rows, count, into);
      }
    } else if (width == Short.BYTES) {
      gatherShorts(bytes, mask, rows, count, into);
    } else {
      gatherBytes(bytes, mask, rows, count, into);
    }
  }

  private static void firstLongs(LongBuffer longs, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = longs.get(i);
    }
  }

  private static void firstInts(IntBuffer ints, long mask, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = ints.get(i) & mask;
    }
  }

  private static void gatherLongs(ByteBuffer bytes, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = bytes.getLong(rows[i] << 3);
    }
  }

  private static void gatherInts(ByteBuffer bytes, long mask, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = bytes.getInt(rows[i] << 2) & mask;
    }
  }

  private static void gatherShorts(
      ByteBuffer bytes, long mask, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = bytes.getShort(rows[i] << 1) & mask;
    }
  }

  private static void gatherBytes(ByteBuffer bytes, long mask, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = bytes.get(rows[i]) & mask;
    }
  }

  /** The words as a buffer whose values are theirs, if they have four or eight bytes. */
  @Nullable Buffer asSigned() {
    return width == Long.BYTES ? bytes.asLongBuffer() : mask == -1 ? asInts() : null;
  }

  /** The words as a buffer, if they have four bytes. */
  @Nullable IntBuffer asInts() {
    return width == Integer.BYTES ? bytes.asIntBuffer() : null;
  }
}
