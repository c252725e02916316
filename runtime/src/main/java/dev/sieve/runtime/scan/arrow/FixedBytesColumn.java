package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.vector.BytesVector;
import java.util.function.Function;

/** Values of one length. */
final class FixedBytesColumn extends BytesColumn {
  private final Region data;
  private final int width;

  FixedBytesColumn(Slice slice, int width, Function<byte[], Object> decode) {
    super(slice, decode);
    this.data = slice.bytes(width);
    this.width = width;
  }

  @Override
  int length(int row) {
    return checkedLength(data, (long) row * width, width);
  }

  @Override
  void copy(int row, byte[] into, int offset, int length) {
    data.copy((long) row * width, into, offset, length);
  }

  @Override
  boolean readInBulk(int[] rows, int count, BytesVector into) {
    int base = copyIfWorthIt(data, 0, data.length(), count, into);
    if (base < 0) {
      return false;
    }
    int[] starts = into.starts();
    int[] ends = into.ends();
    for (int i = 0; i < count; i++) {
      starts[i] = base + rows[i] * width;
      ends[i] = starts[i] + width;
    }
    return true;
  }
}
