package dev.sieve.runtime.scan.parquet.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.sieve.runtime.scan.types.Origin;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms that go by the name of LZ4, none of which DuckDB writes. */
class CodecsTest {
  private static final byte[] TEXT = "a page of 24 characters ".repeat(50).getBytes(UTF_8);

  /** Spark writes a long page as one block of several pieces, and an empty block after it. */
  @ParameterizedTest
  @CsvSource({"1200, 1200", "400, 400", "1200, 500", "600, 250"})
  void readsHadoopsBlocksAndPieces(int block, int piece) {
    ByteArrayDataOutput stored = ByteStreams.newDataOutput();
    for (int start = 0; start < TEXT.length; start += block) {
      stored.writeInt(block);
      for (int at = start; at < start + block; at += piece) {
        byte[] compressed = compress(at, Math.min(piece, start + block - at));
        stored.writeInt(compressed.length);
        stored.write(compressed);
      }
    }
    assertArrayEquals(TEXT, decompress(stored.toByteArray()));
    stored.writeInt(0);
    assertArrayEquals(TEXT, decompress(stored.toByteArray()));
  }

  @Test
  void readsABareBlock() {
    assertArrayEquals(TEXT, decompress(compress(0, TEXT.length)));
  }

  private static byte[] compress(int from, int length) {
    return LZ4Factory.safeInstance().fastCompressor().compress(TEXT, from, length);
  }

  private static byte[] decompress(byte[] stored) {
    PageBytes page =
        Codecs.decompress(
            CompressionCodec.LZ4,
            new PageBytes(Arrays.copyOf(stored, stored.length + PageBytes.SLACK), 0, stored.length),
            0,
            TEXT.length,
            new PageMemory(bytes -> {}),
            new Origin("a page"));
    return Arrays.copyOfRange(page.data(), page.start(), page.end());
  }
}
