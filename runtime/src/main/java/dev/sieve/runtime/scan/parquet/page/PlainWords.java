package dev.sieve.runtime.scan.parquet.page;

import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Numbers of 4 or 8 bytes, read where they lie in a page. */
final class PlainWords extends Column {
  private final byte[] data;
  private final int start;
  private final int width;
  private final DataType type;

  /** Clears the sign extension of an unsigned word. */
  private final long mask;

  PlainWords(byte[] data, int start, int width, DataType type) {
    this.data = data;
    this.start = start;
    this.width = width;
    this.type = type;
    this.mask = type.kind() == DataType.Kind.UNSIGNED ? 0xFFFF_FFFFL : -1;
  }

  @Override
  public Object get(int row) {
    long word =
        width == Long.BYTES
            ? (long) PageBytes.LONGS.get(data, start + (row << 3))
            : (int) PageBytes.INTS.get(data, start + (row << 2)) & mask;
    return switch (type()) {
      case DECIMAL -> BigDecimal.valueOf(word, type.scale());
      case FLOAT -> Float.intBitsToFloat((int) word);
      default -> type().box(word);
    };
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    read(rows, count, into.values());
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    if (!type().isFloatingPoint()) {
      super.readDoubles(rows, count, into);
      return;
    }
    long[] bits = into.values();
    read(rows, count, bits);
    for (int i = 0, n = width == Float.BYTES ? count : 0; i < n; i++) {
      bits[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits[i]));
    }
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    read(rows, count, into.unscaled());
    into.setScale(type() == ValueType.DECIMAL ? type.scale() : 0);
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    Arrays.fill(into, 0, count, (byte) 0);
  }

  @Override
  public ValueType type() {
    return type.form();
  }

  private void read(int[] rows, int count, long[] into) {
    if (width == Long.BYTES && rows == Batch.ALL) {
      ByteBuffer.wrap(data, start, count << 3)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .get(into, 0, count);
    } else if (width == Long.BYTES) {
      gatherLongs(data, start, rows, count, into);
    } else if (rows == Batch.ALL) {
      firstInts(data, start, mask, count, into);
    } else {
      gatherInts(data, start, mask, rows, count, into);
    }
  }

  private static void gatherLongs(byte[] data, int start, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = (long) PageBytes.LONGS.get(data, start + (rows[i] << 3));
    }
  }

  private static void firstInts(byte[] data, int start, long mask, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = (int) PageBytes.INTS.get(data, start + (i << 2)) & mask;
    }
  }

  private static void gatherInts(
      byte[] data, int start, long mask, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = (int) PageBytes.INTS.get(data, start + (rows[i] << 2)) & mask;
    }
  }
}
