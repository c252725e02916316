package dev.sieve.differential;

import dev.sieve.arrow.ArrowTable;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.calcite.schema.Table;
import org.jspecify.annotations.Nullable;

/**
 * Tables of {@code ID} and a distinct string {@code S}, which are too large for a small heap to
 * keep. Each can be read from an Arrow file, from a compressed one, or as rows that are made on
 * demand.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
enum LongTexts {
  SHORT(400_000, id -> 1 + id % 24),
  KILOBYTES(25_000, id -> 2_000),
  PAGES(1_500, id -> 1 + id * 7919 % 70_000),
  /** Values of a megabyte, in a cluster among short ones. */
  CLUSTERED(10_000, id -> id >= 100 && id < 160 ? 1 << 20 : 12);

  private static final List<CodecType> CODECS = List.of(CodecType.NO_COMPRESSION, CodecType.ZSTD);

  private final int rows;
  private final IntUnaryOperator padded;

  LongTexts(int rows, IntUnaryOperator padded) {
    this.rows = rows;
    this.padded = padded;
  }

  int rows() {
    return rows;
  }

  /** The length of the strings of the rows below an id. */
  long length(int end) {
    return IntStream.range(0, end).mapToLong(this::lengthOf).sum();
  }

  int lengthOf(int id) {
    return Math.max(Integer.toString(id).length(), padded.applyAsInt(id));
  }

  void write(Path folder) throws IOException {
    for (CodecType codec : CODECS) {
      ArrowTables.DEFAULT.withCodec(codec).write(asRows(), file(folder, codec));
    }
  }

  /** The table in one of its forms. */
  Table open(Path folder, Dice dice) {
    return dice.percent(30) ? asRows() : ArrowTable.ofFile(file(folder, dice.pick(CODECS)));
  }

  private Path file(Path folder, CodecType codec) {
    return folder.resolve(name() + "-" + codec + ".arrow");
  }

  private HeapTable asRows() {
    return HeapTable.of(
        "ID INTEGER, S VARCHAR",
        new AbstractList<@Nullable Object[]>() {
          @Override
          public @Nullable Object[] get(int id) {
            String digits = Integer.toString(id);
            return new Object[] {id, digits + "x".repeat(lengthOf(id) - digits.length())};
          }

          @Override
          public int size() {
            return rows;
          }
        });
  }
}
