package dev.sieve.runtime.scan.parquet.page;

import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.types.Origin;
import java.io.InputStream;
import java.nio.ByteBuffer;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Reads Parquet's structures from a range of a file. The library's own methods would allocate any
 * list of up to 100 million items that a damaged one claims.
 */
public final class Thrift extends InputStream {
  /** Enough for most page headers, whose length is not known before they are read. */
  private static final int FIRST_READ = 512;

  private static final int LATER_READS = 64 << 10;

  /** No string in a structure is longer, and no list has more items. */
  private static final long MAX_ITEMS = Runtime.getRuntime().maxMemory() / 64;

  private final OpenFile file;
  private final long end;
  private long position;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  private Thrift(OpenFile file, long offset, long end) {
    this.file = file;
    this.position = offset;
    this.end = end;
  }

  /** Fills a structure from at most {@code length} bytes, and returns the offset after it. */
  public static long read(
      TBase<?, ?> into, OpenFile file, long offset, long length, Origin origin) {
    String name = into.getClass().getSimpleName();
    if (!file.holds(offset, length)) {
      throw origin.error("it is truncated or damaged: a " + name + " lies outside it");
    }
    Thrift in = new Thrift(file, offset, offset + length);
    long limit = Math.min(length, MAX_ITEMS);
    try {
      into.read(new TCompactProtocol(new TIOStreamTransport(in), limit, limit));
    } catch (TException | StackOverflowError e) {
      throw file.explain(
          origin.error("its " + name + " at offset " + offset + " is damaged (" + e + ")", e),
          origin);
    }
    return in.position - in.buffer.remaining();
  }

  @Override
  public int read() {
    return fill() ? buffer.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (length == 0 || !fill()) {
      return length == 0 ? 0 : -1;
    }
    int count = Math.min(length, buffer.remaining());
    buffer.get(into, offset, count);
    return count;
  }

  private boolean fill() {
    if (!buffer.hasRemaining() && position < end) {
      int size = buffer.capacity() == 0 ? FIRST_READ : LATER_READS;
      buffer = file.read(position, (int) Math.min(size, end - position));
      position += buffer.limit();
    }
    return buffer.hasRemaining();
  }
}
