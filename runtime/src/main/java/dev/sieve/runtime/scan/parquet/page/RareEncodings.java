package dev.sieve.runtime.scan.parquet.page;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;

/** Turns the encodings that few writers choose into plain values, with the library's readers. */
final class RareEncodings {
  /** Writers take 128 to 2,048 values for a block. */
  private static final int MAX_BLOCK = 1 << 16;

  private RareEncodings() {}

  /** BYTE_STREAM_SPLIT. */
  static PageBytes joinStreams(PageBytes bytes, int width, int count, PageMemory memory) {
    checkArgument(
        (long) width * count == bytes.length(), "its streams do not hold %s values", count);
    PageBytes plain = memory.newBytes(bytes.length());
    for (int stream = 0; stream < width; stream++) {
      for (int i = 0, from = bytes.start() + stream * count; i < count; i++) {
        plain.data()[i * width + stream] = bytes.data()[from + i];
      }
    }
    return plain;
  }

  /** DELTA_BINARY_PACKED. */
  static PageBytes deltas(PageBytes bytes, int width, int count, PageMemory memory) {
    ValuesReader reader = deltaReader(stream(bytes), count, memory);
    PageBytes plain = memory.newBytes((long) width * count);
    for (int i = 0; i < count; i++) {
      // The next value overwrites the upper half of a narrow one.
      PageBytes.LONGS.set(plain.data(), i * width, reader.readLong());
    }
    return plain;
  }

  /** DELTA_LENGTH_BYTE_ARRAY. */
  static ByteArrays deltaLengths(PageBytes bytes, int count, PageMemory memory) {
    ByteBufferInputStream in = stream(bytes);
    ValuesReader lengths = deltaReader(in, count, memory);
    return ByteArrays.ofLengths(
        bytes.drop(in.position()), count, i -> lengths.readInteger(), memory);
  }

  /** DELTA_BYTE_ARRAY, in which each value begins with some bytes of the one before. */
  static ByteArrays sharedPrefixes(PageBytes bytes, int count, PageMemory memory) {
    ByteBufferInputStream in = stream(bytes);
    ValuesReader reader = deltaReader(in, count, memory);
    ByteArrays suffixes = deltaLengths(bytes.drop(in.position()), count, memory);
    int[] prefixes = memory.newInts(count);
    long total = 0;
    long last = 0;
    for (int i = 0; i < count; i++) {
      prefixes[i] = reader.readInteger();
      checkArgument(prefixes[i] >= 0 && prefixes[i] <= last, "a prefix of %s bytes", prefixes[i]);
      last = (long) prefixes[i] + suffixes.length(i);
      total += last;
    }
    ByteArrays values =
        ByteArrays.ofLengths(
            memory.newBytes(total), count, i -> prefixes[i] + suffixes.length(i), memory);
    byte[] data = values.data();
    for (int i = 0; i < count; i++) {
      int start = values.start(i);
      System.arraycopy(data, values.start(Math.max(0, i - 1)), data, start, prefixes[i]);
      System.arraycopy(
          suffixes.data(), suffixes.start(i), data, start + prefixes[i], suffixes.length(i));
    }
    return values;
  }

  /** Levels in the BIT_PACKED encoding of the first writers. */
  static void oldLevels(PageBytes bytes, int maxLevel, byte[] into, int count) {
    ValuesReader reader = new ByteBitPackingValuesReader(maxLevel, Packer.BIG_ENDIAN);
    try {
      reader.initFromPage(count, stream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (int i = 0; i < count; i++) {
      into[i] = (byte) reader.readInteger();
    }
  }

  /** The reader allocates by the sizes in its header, so those are checked first. */
  private static ValuesReader deltaReader(ByteBufferInputStream in, int count, PageMemory memory) {
    try {
      in.mark(Integer.MAX_VALUE);
      int block = BytesUtils.readUnsignedVarInt(in);
      int miniBlocks = BytesUtils.readUnsignedVarInt(in);
      int total = BytesUtils.readUnsignedVarInt(in);
      checkArgument(
          block <= MAX_BLOCK && miniBlocks > 0 && miniBlocks <= block / 8 && total == count,
          "%s deltas in blocks of %s, for %s values",
          total,
          block,
          count);
      in.reset();
      memory.reserve((long) Long.BYTES * count);
      ValuesReader reader = new DeltaBinaryPackingValuesReader();
      reader.initFromPage(count, in);
      return reader;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ByteBufferInputStream stream(PageBytes bytes) {
    return ByteBufferInputStream.wrap(
        ByteBuffer.wrap(bytes.data(), bytes.start(), bytes.length()).slice());
  }
}
