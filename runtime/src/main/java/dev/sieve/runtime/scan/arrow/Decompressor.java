package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.arrow.column.MappingGuard;
import dev.sieve.runtime.scan.arrow.column.Region;
import dev.sieve.runtime.scan.files.FileCache;
import dev.sieve.runtime.scan.types.Origin;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;

/** Decompresses the buffers of one record batch with Arrow's codecs, or finds them in the cache. */
final class Decompressor {
  private static final int PREFIX = (int) CompressionUtil.SIZE_OF_UNCOMPRESSED_LENGTH;

  // Each format's best ratio. A buffer that claims more is refused before anything is allocated.
  private static final long MAX_LZ4_RATIO = 255;
  private static final long MAX_ZSTD_RATIO = 1 << 15;

  private final CodecType codec;

  Decompressor(CodecType codec) {
    this.codec = codec;
  }

  private record Key(Decompressor batch, int buffer) {}

  /** The bytes that a stored buffer says that it holds. */
  static long length(Region stored) {
    long length = stored.length() == 0 ? 0 : stored.read(0, PREFIX).getLong();
    return length < 0 ? stored.length() : length;
  }

  /**
   * The contents of the batch's buffer with this index.
   *
   * @param onHeap whether it must stay readable after {@code copies} is closed
   */
  Region decompress(int index, Region stored, Copies copies, boolean onHeap, Origin origin) {
    if (stored.length() == 0) {
      return stored;
    }
    long length = stored.read(0, PREFIX).getLong();
    if (length == CompressionUtil.NO_COMPRESSION_LENGTH || length == 0) {
      return stored.part(PREFIX, length == 0 ? 0 : stored.length() - PREFIX);
    }
    long maxRatio = codec == CodecType.ZSTD ? MAX_ZSTD_RATIO : MAX_LZ4_RATIO;
    if (length < 0 || length / maxRatio > stored.length()) {
      throw origin.error(
          "a compressed buffer of " + stored.length() + " bytes claims to hold " + length);
    }
    Key key = new Key(this, index);
    Region region = FileCache.find(key, Region.class, copies.run());
    if (region != null) {
      copies.count(length, origin);
      return region;
    }
    region = inflate(stored, length, onHeap ? copies::keepOnHeap : copies::keep, origin);
    if (Copies.staysOnHeap(length)) {
      FileCache.offer(key, region, length, copies.run());
    }
    return region;
  }

  private Region inflate(Region stored, long length, Vectors.Access copier, Origin origin) {
    // Without rounding, a buffer's capacity tells how much a codec really produced.
    try (BufferAllocator allocator =
            new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size);
        ArrowBuf output = inflate(stored, allocator, origin)) {
      if (output.capacity() != length) {
        throw origin.error(
            "a compressed buffer holds " + output.capacity() + " bytes, not " + length);
      }
      return copier.to(output, origin);
    } catch (LinkageError e) {
      throw missingJars(origin, e);
    }
  }

  private ArrowBuf inflate(Region stored, BufferAllocator allocator, Origin origin) {
    CompressionCodec decoder;
    try {
      decoder = CompressionCodec.Factory.INSTANCE.createCodec(codec);
    } catch (IllegalArgumentException e) {
      throw missingJars(origin, e);
    }
    // Native code must not read the mapping itself: it would crash if the file were cut short.
    ArrowBuf input = allocator.buffer(stored.length());
    try {
      byte[] piece = new byte[(int) Math.min(stored.length(), 1 << 16)];
      for (long at = 0; at < stored.length(); at += piece.length) {
        int size = (int) Math.min(piece.length, stored.length() - at);
        stored.copy(at, piece, 0, size);
        input.writeBytes(piece, 0, size);
      }
      MappingGuard guard = stored.guard();
      if (guard != null) {
        guard.verify(origin);
      }
      return decoder.decompress(allocator, input);
    } catch (RuntimeException | Error e) {
      // A codec closes its input only when it succeeds.
      input.close();
      throw e;
    }
  }

  private SieveException missingJars(Origin origin, Throwable cause) {
    return origin.error(
        "it is compressed with "
            + codec
            + ", which needs org.apache.arrow:arrow-compression and"
            + " org.apache.arrow:arrow-memory-unsafe on the class path ("
            + cause
            + ")",
        cause);
  }
}
