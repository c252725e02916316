package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.ValueType;

/** Strings or binaries in any of Arrow's layouts. Keys take their bytes without decoding them. */
abstract class BytesColumn extends SliceColumn {
  /** Copying a value on its own costs about as much as copying this many more bytes in bulk. */
  private static final int BYTES_PER_COPY = 48;

  private final Decoding decoding;

  BytesColumn(Slice slice, Decoding decoding) {
    super(slice);
    this.decoding = decoding;
  }

  /** The length of a value, which is checked to lie within its buffer. */
  abstract int length(int row);

  /** Copies a value of that {@link #length}. */
  abstract void copy(int row, byte[] into, int offset, int length);

  /**
   * Reads the selected rows together. Returns false if that is not worth it, or if the data is
   * damaged, which the read of single values then reports.
   */
  abstract boolean readInBulk(int[] rows, int count, BytesVector into);

  @Override
  public final ValueType type() {
    return decoding.type();
  }

  @Override
  public long bytes(int[] rows, int count) {
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += isNull(rows[i]) ? 0 : length(rows[i]);
    }
    return bytes;
  }

  @Override
  final Object value(int row) {
    byte[] bytes = new byte[length(row)];
    copy(row, bytes, 0, bytes.length);
    return decoding.decode(bytes);
  }

  @Override
  public final void readBytes(int[] rows, int count, BytesVector into) {
    markNulls(rows, count, into);
    if (!readInBulk(rows, count, into)) {
      for (int i = 0; i < count; i++) {
        readOne(rows[i], i, into);
      }
    }
  }

  final void readOne(int row, int position, BytesVector into) {
    int length = isNull(row) ? 0 : length(row);
    int start = into.claim(length);
    if (length > 0) {
      copy(row, into.data(), start, length);
    }
    into.starts()[position] = start;
    into.ends()[position] = start + length;
  }

  /**
   * Whether {@code count} of {@code size} values are best read by copying the bytes of them all.
   */
  static boolean isDense(int count, int size, long bytes) {
    return bytes * (size - count) <= (long) size * count * BYTES_PER_COPY;
  }

  /**
   * Copies {@code size} values of one width, and returns their place, or -1 if too few are wanted.
   */
  static int copyIfDense(Region region, int count, int size, BytesVector into) {
    long bytes = region.length();
    if (!isDense(count, size, bytes) || !region.holds(0, bytes)) {
      return -1;
    }
    int base = into.claim((int) bytes);
    region.copy(0, into.data(), base, (int) bytes);
    return base;
  }

  final int checkedLength(Region data, long offset, long length) {
    if (!data.holds(offset, length)) {
      throw origin.error(
          "a value of %d bytes at offset %d is outside its buffer of %d bytes, or above 1 GiB"
              .formatted(length, offset, data.length()));
    }
    return (int) length;
  }
}
