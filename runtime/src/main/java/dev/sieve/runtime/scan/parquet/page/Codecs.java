package dev.sieve.runtime.scan.parquet.page;

import com.github.luben.zstd.Zstd;
import dev.sieve.runtime.scan.types.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Decompresses pages. A codec's jar is needed only for the files that use it. */
final class Codecs {
  private Codecs() {}

  /** A page of {@code size} bytes, from one that is compressed but for its first {@code plain}. */
  static PageBytes decompress(
      CompressionCodec codec,
      PageBytes stored,
      long plain,
      int size,
      PageMemory memory,
      Origin origin) {
    PageBytes in = stored.drop(plain);
    int length = size - (int) plain;
    if (length == 0) {
      return stored.take(plain);
    }
    int bestRatio =
        switch (codec) {
          case SNAPPY -> 32;
          case LZ4, LZ4_RAW -> 256;
          case GZIP -> 1032;
          case ZSTD -> 1 << 15;
          default ->
              throw origin.error(
                  "it is compressed with " + codec + ". Save it with Snappy, ZSTD, GZIP or LZ4");
        };
    if (length / bestRatio > in.length()) {
      throw origin.error(
          "it is damaged: a page of " + in.length() + " bytes claims to hold " + length);
    }
    PageBytes page = memory.newBytes(size);
    PageBytes out = page.drop(plain);
    System.arraycopy(stored.data(), stored.start(), page.data(), 0, out.start());
    long produced;
    try {
      produced =
          switch (codec) {
            case SNAPPY -> snappy(in, out);
            case GZIP -> gzip(in, out);
            case ZSTD ->
                Zstd.decompressByteArray(
                    out.data(), out.start(), length, in.data(), in.start(), in.length());
            default ->
                codec == CompressionCodec.LZ4 && isHadoop(in, length)
                    ? hadoopLz4(in, out)
                    : lz4(in, out);
          };
    } catch (IOException e) {
      throw origin.damaged(e);
    } catch (LinkageError e) {
      throw origin.error(
          "it is compressed with %s, which needs %s on the class path (%s)"
              .formatted(codec, jarOf(codec), e),
          e);
    }
    if (produced != length) {
      throw origin.error("it is damaged: a page holds " + produced + " bytes, not " + length);
    }
    return page;
  }

  private static String jarOf(CompressionCodec codec) {
    return switch (codec) {
      case SNAPPY -> "org.xerial.snappy:snappy-java";
      case ZSTD -> "com.github.luben:zstd-jni";
      default -> "at.yawk.lz4:lz4-java";
    };
  }

  /** The native code writes as many bytes as its input says, so that is checked first. */
  private static int snappy(PageBytes in, PageBytes out) throws IOException {
    int claimed = Snappy.uncompressedLength(in.data(), in.start(), in.length());
    return claimed == out.length()
        ? Snappy.uncompress(in.data(), in.start(), in.length(), out.data(), out.start())
        : claimed;
  }

  /** It asks for one byte too many, which has the stream verify its checksum. */
  private static int gzip(PageBytes in, PageBytes out) throws IOException {
    try (InputStream stream =
        new GZIPInputStream(new ByteArrayInputStream(in.data(), in.start(), in.length()), 8192)) {
      return stream.readNBytes(out.data(), out.start(), out.length() + 1);
    }
  }

  private static int lz4(PageBytes in, PageBytes out) {
    return LZ4Factory.fastestInstance()
        .safeDecompressor()
        .decompress(in.data(), in.start(), in.length(), out.data(), out.start(), out.length());
  }

  /**
   * Under the name LZ4, Hadoop starts with a size, and other writers did not. A bare block starts
   * with a count of literals, which would read as a size of 256 MB or more.
   */
  private static boolean isHadoop(PageBytes in, int length) {
    return in.length() >= Long.BYTES && bigEndian(in) <= length;
  }

  /** Each block has its plain size, and then as many pieces as make it up, each after its size. */
  private static int hadoopLz4(PageBytes in, PageBytes out) {
    int produced = 0;
    long blockEnd = 0;
    for (PageBytes rest = in; produced < out.length(); ) {
      long size = bigEndian(rest);
      rest = rest.drop(Integer.BYTES);
      if (produced == blockEnd) {
        blockEnd += size;
      } else {
        produced += lz4(rest.take(size), out.take(blockEnd).drop(produced));
        rest = rest.drop(size);
      }
    }
    return produced;
  }

  private static long bigEndian(PageBytes bytes) {
    return Integer.toUnsignedLong(ByteBuffer.wrap(bytes.data()).getInt(bytes.start()));
  }
}
