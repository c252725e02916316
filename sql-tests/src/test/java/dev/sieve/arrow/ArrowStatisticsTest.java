package dev.sieve.arrow;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.google.common.collect.Range;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.logical.stats.TableStatistics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a table tells the planner about its columns. */
class ArrowStatisticsTest {
  private static final int ROWS = 200_000;

  @TempDir Path directory;

  @Test
  void aSampleIsNearTheTruthInAnyOrder() throws IOException {
    Random random = new Random(1);
    List<IntFunction<@Nullable Object>> columns =
        List.of(
            row -> row * 7L,
            row -> row / 4 * 7L,
            row -> row / 500 * 7L,
            row -> random.nextInt(20_000) * 7L,
            row -> row % 400 * 7L,
            row -> random.nextInt(4) == 0 ? null : random.nextInt(5) * 7L);
    List<Integer> distinct = List.of(ROWS, ROWS / 4, ROWS / 500, 20_000, 400, 5);
    TableStatistics table =
        statistics(ArrowTables.DEFAULT.withBatchRows(9000).inMemory(table(ROWS, columns)));
    for (int column = 0; column < columns.size(); column++) {
      double estimate = requireNonNull(table.columnStatistics(column)).distinct();
      assertEquals(1, estimate / distinct.get(column), 0.4, "column " + column);
    }
    assertEquals(
        new ColumnStatistics(ROWS, 0, Range.closed(0.0, 7.0 * (ROWS - 1))),
        rounded(table.columnStatistics(0)));
    assertEquals(0.25, requireNonNull(table.columnStatistics(5)).nullShare(), 0.03);
  }

  @Test
  void eachVersionOfAFileHasItsOwn() throws IOException {
    Path file = directory.resolve("t.arrow");
    TableStatistics table = statistics(ArrowTable.ofFile(file));
    for (int rows : new int[] {100, 10, 0}) {
      ArrowTables.DEFAULT
          .withBatchRows(30)
          .withDictionaries()
          .withCodec(CodecType.ZSTD)
          .write(table(rows, List.of(row -> row / 2L)), file);
      assertEquals(
          rows == 0 ? null : new ColumnStatistics(rows / 2.0, 0, Range.closed(0.0, rows / 2.0 - 1)),
          table.columnStatistics(0));
    }
  }

  @Test
  void aReaderIsNotScannedToPlan() throws IOException {
    byte[] file = RawColumn.file(RawColumn.of("k", new ArrowType.Int(32, true), 1, 2));
    try (BufferAllocator allocator = new RootAllocator()) {
      ArrowTable table =
          ArrowTable.ofReaders(
              () -> new ArrowFileReader(new ByteArrayReadableSeekableByteChannel(file), allocator));
      assertNull(statistics(table.withRowCount(2)).columnStatistics(0));
    }
  }

  private static ColumnStatistics rounded(@Nullable ColumnStatistics column) {
    return new ColumnStatistics(
        Math.rint(requireNonNull(column).distinct()), column.nullShare(), column.range());
  }

  private static TableStatistics statistics(ArrowTable table) {
    return table.unwrapOrThrow(TableStatistics.class);
  }

  private static HeapTable table(int rows, List<IntFunction<@Nullable Object>> columns) {
    return HeapTable.of(
        types -> {
          RelDataTypeFactory.Builder row = types.builder();
          columns.forEach(
              column -> row.add("c" + row.getFieldCount(), SqlTypeName.BIGINT).nullable(true));
          return row.build();
        },
        IntStream.range(0, rows)
            .mapToObj(row -> columns.stream().map(c -> c.apply(row)).toArray())
            .toList());
  }
}
