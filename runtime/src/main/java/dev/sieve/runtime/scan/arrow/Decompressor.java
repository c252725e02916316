package dev.sieve.runtime.scan.arrow;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.arrow.column.MappingGuard;
import dev.sieve.runtime.scan.arrow.column.Origin;
import dev.sieve.runtime.scan.arrow.column.Region;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses the buffers of one record batch with Arrow's codecs.
 *
 * <p>The results stay in a cache, so that a repeated query does not pay again. It takes at most an
 * eighth of the heap, and the collector empties it before a query would run short.
 */
final class Decompressor {
  private static final int PREFIX = (int) CompressionUtil.SIZE_OF_UNCOMPRESSED_LENGTH;

  // Each format's best ratio. A buffer that claims more is refused before anything is allocated.
  private static final long MAX_LZ4_RATIO = 255;
  private static final long MAX_ZSTD_RATIO = 1 << 15;

  /** What a cache entry takes besides its bytes. */
  private static final int ENTRY_BYTES = 256;

  private static final Cache<Key, Region> CACHE =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .softValues()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
          .<Key, Region>weigher((key, region) -> ENTRY_BYTES + (int) region.length())
          .build();

  private final CodecType codec;

  Decompressor(CodecType codec) {
    this.codec = codec;
  }

  private record Key(Decompressor batch, int buffer) {}

  /**
   * The contents of the batch's buffer with this index.
   *
   * @param copies holds a large result; if null, the result is on the heap
   */
  Region decompress(int index, Region stored, @Nullable Copies copies, Origin origin) {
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
    Region region = CACHE.getIfPresent(key);
    if (region == null) {
      region = inflate(stored, length, copies, origin);
      if (Copies.staysOnHeap(length)) {
        CACHE.put(key, region);
      }
    }
    return region;
  }

  private Region inflate(Region stored, long length, @Nullable Copies copies, Origin origin) {
    // Without rounding, a buffer's capacity tells how much a codec really produced.
    try (BufferAllocator allocator =
            new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size);
        ArrowBuf output = inflate(stored, allocator, origin)) {
      if (output.capacity() != length) {
        throw origin.error(
            "a compressed buffer holds " + output.capacity() + " bytes, not " + length);
      }
      return copies == null ? Copies.onHeap(output, origin) : copies.keep(output, origin);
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
