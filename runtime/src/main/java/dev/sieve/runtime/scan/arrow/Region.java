package dev.sieve.runtime.scan.arrow;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;

/**
 * Read-only bytes of any length: part of a mapped file, an Arrow buffer or an array.
 *
 * <p>Every read goes through a {@link ByteBuffer}, whose bounds checks keep a damaged file from
 * crashing the JVM. One of those ends at 2 GiB, so a region is a series of overlapping windows, in
 * which any range of up to {@link #MAX_SLICE} bytes lies whole.
 */
final class Region {
  static final int MAX_SLICE = 1 << 30;

  private final ByteBuffer[] windows;
  private final long start;
  private final long length;

  private Region(ByteBuffer[] windows, long start, long length) {
    this.windows = windows;
    this.start = start;
    this.length = length;
  }

  private interface Opener<E extends Exception> {
    ByteBuffer open(long offset, int length) throws E;
  }

  /** Maps a file. The mapping outlives the channel, and ends when it is garbage. */
  static Region map(FileChannel file) throws IOException {
    return of(file.size(), (from, size) -> file.map(FileChannel.MapMode.READ_ONLY, from, size));
  }

  static Region of(byte[] bytes) {
    return of(bytes.length, (from, size) -> ByteBuffer.wrap(bytes).slice((int) from, size));
  }

  /** Views a buffer, which must stay open for as long as the region is read. */
  static Region of(ArrowBuf buffer, Origin origin) {
    try {
      return of(buffer.capacity(), (from, size) -> buffer.nioBuffer(from, size).asReadOnlyBuffer());
    } catch (UnsupportedOperationException e) {
      throw origin.error(
          "Arrow needs the JVM flag"
              + " --add-opens=java.base/java.nio=ALL-UNNAMED (on the module path,"
              + " --add-opens=java.base/java.nio=org.apache.arrow.memory.core)",
          e);
    }
  }

  private static <E extends Exception> Region of(long length, Opener<E> opener) throws E {
    ByteBuffer[] windows = new ByteBuffer[(int) (length / MAX_SLICE) + 1];
    for (int i = 0; i < windows.length; i++) {
      long from = (long) i * MAX_SLICE;
      windows[i] = opener.open(from, (int) Math.min(length - from, Integer.MAX_VALUE));
    }
    return new Region(windows, 0, length);
  }

  long length() {
    return length;
  }

  Region part(long offset, long size) {
    Objects.checkFromIndexSize(offset, size, length);
    return new Region(windows, start + offset, size);
  }

  /** A little-endian view of at most {@link #MAX_SLICE} bytes. */
  ByteBuffer slice(long offset, long size) {
    Objects.checkFromIndexSize(offset, size, length);
    long at = start + offset;
    return windows[(int) (at / MAX_SLICE)]
        .slice((int) (at % MAX_SLICE), Math.toIntExact(size))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Whether a value at this place can be {@linkplain #copy copied}. */
  boolean holds(long offset, long size) {
    return (offset | size) >= 0 && size <= MAX_SLICE && size <= length - offset;
  }

  /** Copies a range that the region {@link #holds}. */
  void copy(long offset, byte[] into, int intoOffset, int size) {
    long at = start + offset;
    windows[(int) (at / MAX_SLICE)].get((int) (at % MAX_SLICE), into, intoOffset, size);
  }

  boolean hasSameBytes(Region other) {
    return length == other.length && slice(0, length).equals(other.slice(0, length));
  }
}
