package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** Decimals of 4, 8, 16 or 32 bytes. */
final class DecimalColumn extends SliceColumn {
  private final Slice slice;
  private final ByteBuffer bytes;
  private final int width;
  private final int scale;

  DecimalColumn(Slice slice, int width, int scale) {
    super(slice);
    Region region = slice.bytes(width);
    this.slice = slice;
    this.bytes = region.slice(0, region.length());
    this.width = width;
    this.scale = scale;
  }

  @Override
  public ValueType type() {
    return ValueType.DECIMAL;
  }

  @Override
  Object value(int row) {
    return decode(row * width);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    long[] values = into.unscaled();
    if (readNarrow(rows, count, values)) {
      into.setScale(scale);
      markNulls(rows, count, into);
    } else {
      super.readDecimals(rows, count, into);
    }
  }

  /** Reads the low word of each value, and returns whether that is all of each. */
  private boolean readNarrow(int[] rows, int count, long[] into) {
    if (width <= Long.BYTES) {
      slice.words(width, true).read(rows, count, into);
      return true;
    }
    LongBuffer longs = bytes.asLongBuffer();
    if (width == 2 * Long.BYTES) {
      return rows == Batch.ALL ? first128(longs, count, into) : gather128(longs, rows, count, into);
    }
    return gather256(longs, rows, count, into);
  }

  private static boolean first128(LongBuffer longs, int count, long[] into) {
    long high = 0;
    for (int i = 0; i < count; i++) {
      long low = longs.get(2 * i);
      high |= longs.get(2 * i + 1) ^ (low >> 63);
      into[i] = low;
    }
    return high == 0;
  }

  private static boolean gather128(LongBuffer longs, int[] rows, int count, long[] into) {
    long high = 0;
    for (int i = 0; i < count; i++) {
      int at = 2 * rows[i];
      long low = longs.get(at);
      high |= longs.get(at + 1) ^ (low >> 63);
      into[i] = low;
    }
    return high == 0;
  }

  private static boolean gather256(LongBuffer longs, int[] rows, int count, long[] into) {
    long high = 0;
    for (int i = 0; i < count; i++) {
      int at = 4 * rows[i];
      long low = longs.get(at);
      long sign = low >> 63;
      high |= (longs.get(at + 1) ^ sign) | (longs.get(at + 2) ^ sign) | (longs.get(at + 3) ^ sign);
      into[i] = low;
    }
    return high == 0;
  }

  private BigDecimal decode(int at) {
    long low = width == Integer.BYTES ? bytes.getInt(at) : bytes.getLong(at);
    for (int i = Long.BYTES; i < width; i += Long.BYTES) {
      if (bytes.getLong(at + i) != low >> 63) {
        return decodeWide(at);
      }
    }
    return BigDecimal.valueOf(low, scale);
  }

  private BigDecimal decodeWide(int at) {
    byte[] bigEndian = new byte[width];
    for (int i = 0; i < width; i++) {
      bigEndian[width - 1 - i] = bytes.get(at + i);
    }
    return new BigDecimal(new BigInteger(bigEndian), scale);
  }
}
