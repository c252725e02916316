package dev.sieve.runtime.scan.arrow;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Decimals of 4, 8, 16 or 32 bytes. */
final class DecimalColumn extends SliceColumn {
  private final ByteBuffer bytes;
  private final int width;
  private final int scale;

  DecimalColumn(Slice slice, int width, int scale) {
    super(slice);
    Region region = slice.bytes(width);
    this.bytes = region.slice(0, region.length());
    this.width = width;
    this.scale = scale;
  }

  @Override
  Object value(int row) {
    BigDecimal value = decode(row * width);
    // Calcite's decimals have no negative scale.
    return scale < 0 ? value.setScale(0) : value;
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
