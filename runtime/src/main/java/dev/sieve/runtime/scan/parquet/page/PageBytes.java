package dev.sieve.runtime.scan.parquet.page;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A range of an array, which has {@link #SLACK} more bytes after it so that it can be read in
 * words.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record PageBytes(byte[] data, int start, int end) {
  static final int SLACK = 2 * Long.BYTES;

  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** The most bytes in a page, or in its values. */
  static final int MAX_LENGTH = Integer.MAX_VALUE - 64;

  int length() {
    return end - start;
  }

  /** The first bytes. */
  PageBytes take(long length) {
    if (length < 0 || length > length()) {
      throw new IllegalArgumentException("a page has " + length() + " bytes left, not " + length);
    }
    return new PageBytes(data, start, start + (int) length);
  }

  /** All but the first bytes. */
  PageBytes drop(long length) {
    return new PageBytes(data, take(length).end, end);
  }

  /** The bytes that a length of four bytes introduces. */
  PageBytes takeCounted() {
    return drop(Integer.BYTES).take((int) INTS.get(data, start));
  }

  /** What follows a part of this. */
  PageBytes after(PageBytes part) {
    return new PageBytes(data, part.end, end);
  }
}
