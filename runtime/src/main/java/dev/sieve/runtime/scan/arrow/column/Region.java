package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * Read-only bytes of any length: part of a mapped file, an Arrow buffer or an array.
 *
 * <p>Every read goes through a {@link ByteBuffer}, whose bounds checks keep a damaged file from
 * crashing the JVM. One of those ends at 2 GiB, so a region is a series of overlapping windows, in
 * which any range of up to {@link #MAX_SLICE} bytes lies whole.
 *
 * <p>Nothing may use a buffer's bulk methods on a mapping. They run in routines that kill the JVM
 * if the file has been cut short, while it survives a single load.
 */
public final class Region {
  public static final int MAX_SLICE = 1 << 30;

  /** From this many words on, a copy repays a view whose bounds the JIT checks only once. */
  private static final int LONG_COPY = 64;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ByteBuffer[] windows;
  private final long start;
  private final long length;
  private final @Nullable MappingGuard guard;

  private Region(ByteBuffer[] windows, long start, long length, @Nullable MappingGuard guard) {
    this.windows = windows;
    this.start = start;
    this.length = length;
    this.guard = guard;
  }

  private interface Opener<E extends Exception> {
    ByteBuffer open(long offset, int length) throws E;
  }

  /** Maps a file. The mapping outlives the channel. */
  static Region map(FileChannel file) throws IOException {
    Region all =
        of(file.size(), (from, size) -> file.map(FileChannel.MapMode.READ_ONLY, from, size));
    return all.length < Long.BYTES
        ? all
        : new Region(
            all.windows,
            0,
            all.length,
            new MappingGuard(all.slice(all.length - Long.BYTES, Long.BYTES)));
  }

  public static Region of(byte[] bytes) {
    return of(bytes.length, (from, size) -> ByteBuffer.wrap(bytes).slice((int) from, size));
  }

  /** Views a buffer, which must stay open for as long as the region is read. */
  public static Region of(ArrowBuf buffer, Origin origin) {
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
      windows[i] =
          opener
              .open(from, (int) Math.min(length - from, Integer.MAX_VALUE))
              .order(ByteOrder.LITTLE_ENDIAN);
    }
    return new Region(windows, 0, length, null);
  }

  /** The buffers of the whole mapping or array that this is part of. */
  List<ByteBuffer> windows() {
    return List.of(windows);
  }

  public long length() {
    return length;
  }

  /** The guard of the file that this is part of, or null if it is not mapped. */
  public @Nullable MappingGuard guard() {
    return guard;
  }

  public Region part(long offset, long size) {
    Objects.checkFromIndexSize(offset, size, length);
    return new Region(windows, start + offset, size, guard);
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
  public boolean holds(long offset, long size) {
    return (offset | size) >= 0 && size <= MAX_SLICE && size <= length - offset;
  }

  /** A little-endian copy of a range, on the heap. */
  public ByteBuffer read(long offset, int size) {
    Objects.checkFromIndexSize(offset, size, length);
    byte[] bytes = new byte[size];
    copy(offset, bytes, 0, size);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Copies a range that the region {@link #holds}. It may also overwrite the seven bytes that
   * follow in the array.
   */
  public void copy(long offset, byte[] into, int intoOffset, int size) {
    long at = start + offset;
    ByteBuffer window = windows[(int) (at / MAX_SLICE)];
    int from = (int) (at % MAX_SLICE);
    int room = Math.min(window.limit() - from, into.length - intoOffset);
    int words = Math.min(size + Long.BYTES - 1, room) >> 3;
    if (words >= LONG_COPY) {
      copyWords(
          window.slice(from, words << 3).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer(),
          into,
          intoOffset);
    } else {
      for (int i = 0; i < words; i++) {
        WORD.set(into, intoOffset + (i << 3), window.getLong(from + (i << 3)));
      }
    }
    for (int i = words << 3; i < size; i++) {
      into[intoOffset + i] = window.get(from + i);
    }
  }

  private static void copyWords(LongBuffer words, byte[] into, int offset) {
    for (int i = 0, count = words.limit(); i < count; i++) {
      WORD.set(into, offset + (i << 3), words.get(i));
    }
  }

  /** Compares two regions that are not mapped. */
  boolean hasSameBytes(Region other) {
    return length == other.length && slice(0, length).equals(other.slice(0, length));
  }
}
