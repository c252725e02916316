package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.BytesVector;

/** Values of one length. */
final class FixedBytesColumn extends BytesColumn {
  private final Region data;
  private final int width;
  private final int size;

  FixedBytesColumn(Slice slice, int width, Decoding decoding) {
    super(slice, decoding);
    this.data = slice.bytes(width);
    this.width = width;
    this.size = slice.count();
  }

  @Override
  public long maxBytes() {
    return width;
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
    int base = copyIfDense(data, count, size, into);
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
