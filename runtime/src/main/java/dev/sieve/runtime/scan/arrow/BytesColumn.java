package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.vector.BytesVector;
import java.util.function.Function;

/** Strings or binaries in any of Arrow's layouts. Keys take their bytes without decoding them. */
abstract class BytesColumn extends SliceColumn {
  /**
   * Copying one value costs about as much as copying this many more bytes in bulk, so a selection
   * with no more per row is read by copying the whole slice.
   */
  private static final int BYTES_PER_COPY = 128;

  private final Function<byte[], Object> decode;

  BytesColumn(Slice slice, Function<byte[], Object> decode) {
    super(slice);
    this.decode = decode;
  }

  /** The length of a value, which is checked to lie within its buffer. */
  abstract int length(int row);

  /** Copies a value of that {@link #length}. */
  abstract void copy(int row, byte[] into, int offset, int length);

  /**
   * Reads the selected rows by one large copy. Returns false if that is not worth it, or if the
   * data is damaged, which the read of single values then reports.
   */
  abstract boolean readInBulk(int[] rows, int count, BytesVector into);

  @Override
  final Object value(int row) {
    byte[] bytes = new byte[length(row)];
    copy(row, bytes, 0, bytes.length);
    return decode.apply(bytes);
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

  /** Copies a range for the sake of {@code count} values in it, and returns its place or -1. */
  static int copyIfWorthIt(Region region, long offset, long size, int count, BytesVector into) {
    if (size > (long) count * BYTES_PER_COPY || !region.holds(offset, size)) {
      return -1;
    }
    int base = into.claim((int) size);
    region.copy(offset, into.data(), base, (int) size);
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
