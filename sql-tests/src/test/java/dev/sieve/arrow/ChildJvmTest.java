package dev.sieve.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.HeapTable;
import dev.sieve.parquet.DuckParquet;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What depends on the JVM's class path, flags and heap. No child gets {@code --add-opens} unasked.
 */
class ChildJvmTest {
  @TempDir Path directory;

  @Test
  void aRowOnlyUserNeedsNeitherArrowNorAFlag() throws Exception {
    String output =
        run(
            jar -> !jar.startsWith("arrow-") && !jar.startsWith("flatbuffers"),
            List.of(),
            Child.HEAP
                + "select count(*) from t where id in (1, 2, 50) and id in (select id + 1 from t)",
            Child.HEAP + "explain plan for select id from t where id in (select k from t)",
            "select 1");
    assertContains(output, "rows [2]", "SieveHashJoin", "need org.apache.arrow:arrow-vector");
  }

  @Test
  void aMissingFlagOrCodecIsNamedAndPlainFilesNeedNeither() throws Exception {
    ArrowTables.DEFAULT.write(SampleTables.facts(10), directory.resolve("plain.arrow"));
    ArrowTables.DEFAULT
        .withCodec(CodecType.ZSTD)
        .write(SampleTables.facts(1000), directory.resolve("packed.arrow"));
    String output =
        run(
            jar -> !jar.startsWith("arrow-compression"),
            List.of(),
            "select sum(id) from plain",
            "select sum(id) from packed",
            Child.VECTORS + "select sum(id) from t");
    assertContains(
        output,
        "rows [45]",
        "packed.arrow: it is compressed with ZSTD, which needs org.apache.arrow:arrow-compression",
        "needs the JVM flag --add-opens=java.base/java.nio=ALL-UNNAMED");
  }

  @Test
  void readsFilesLargerThanTwoGibibytesAndThanTheHeap() throws Exception {
    Path huge = directory.resolve("huge.arrow");
    writeSparse(huge);
    assertTrue(Files.size(huge) > 1L << 31);
    // Decompressed, the column is too large for its share of this heap.
    ArrowTables.DEFAULT
        .withBatchRows(400_000)
        .withCodec(CodecType.ZSTD)
        .write(SampleTables.facts(400_000), directory.resolve("packed.arrow"));
    String output =
        run(
            jar -> true,
            List.of("-Xmx64m", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-Dsieve.threads=2"),
            "select count(*), sum(k) from huge where k >= 1 and s <> 'x'",
            "select sum(cast(id as bigint)) from packed");
    assertContains(output, "rows [34|595]", "rows [79999800000]");
  }

  @Test
  void parquetNeedsNoArrowAndReadsATableOfTenTimesTheHeap() throws Exception {
    try (Connection duck = DuckDbTables.open(Map.of())) {
      DuckDbTables.writeParquet(
          duck,
          "SELECT i AS id, i || repeat('x', 2000) AS s FROM range(250000) t(i)",
          directory.resolve("large.parquet"),
          "ROW_GROUP_SIZE 2048");
      DuckDbTables.writeParquet(
          duck, "FROM range(999) t(id)", directory.resolve("packed.parquet"), "COMPRESSION zstd");
    }
    String output =
        run(
            jar -> !jar.matches("(arrow-|flatbuffers|zstd|lz4).*"),
            List.of("-Xmx48m"),
            Child.PARQUET + "select count(*), max(id) from `large` where s like '24%'",
            Child.PARQUET + "select sum(id) from packed");
    assertContains(
        output,
        "rows [11111|249999]",
        "packed.parquet: it is compressed with ZSTD, which needs com.github.luben:zstd-jni");
  }

  private String run(Predicate<String> keepJar, List<String> flags, String... queries)
      throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(flags);
    command.add("-cp");
    command.add(
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("java.class.path"))
            .filter(entry -> !entry.endsWith(".jar") || keepJar.test(new File(entry).getName()))
            .collect(Collectors.joining(File.pathSeparator)));
    command.addAll(List.of(Child.class.getName(), directory.toString()));
    command.addAll(List.of(queries));
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, child.waitFor(), output);
    return output;
  }

  private static void assertContains(String output, String... parts) {
    for (String part : parts) {
      assertTrue(output.contains(part), () -> "No " + part + " in " + output);
    }
  }

  /** Writes 35 rows of 64 MiB, nearly all of it zeros that take no room on disk. */
  private static void writeSparse(Path path) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root =
            RawColumn.root(
                allocator,
                RawColumn.of("padding", new ArrowType.FixedSizeBinary(1 << 26), (Object) null),
                RawColumn.of("k", new ArrowType.Int(32, true), 0),
                RawColumn.of("s", new ArrowType.Utf8(), "text"));
        FileChannel file =
            FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        ArrowFileWriter writer = new ArrowFileWriter(root, null, new SparseChannel(file))) {
      for (int k = 0; k < 35; k++) {
        ((IntVector) root.getVector("k")).set(0, k);
        writer.writeBatch();
      }
    }
  }

  /** Steps over large buffers. */
  private record SparseChannel(FileChannel file) implements WritableByteChannel {
    @Override
    public int write(ByteBuffer bytes) throws IOException {
      int length = bytes.remaining();
      if (length < 1 << 20) {
        return file.write(bytes);
      }
      file.position(file.position() + length);
      bytes.position(bytes.limit());
      return length;
    }

    @Override
    public boolean isOpen() {
      return file.isOpen();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  /**
   * Runs queries on a directory, or after a prefix on a table of its own, and prints the outcomes.
   */
  static final class Child {
    static final String HEAP = "heap:";
    static final String PARQUET = "parquet:";
    static final String VECTORS = "vectors:";

    private Child() {}

    public static void main(String[] args) {
      for (String query : Arrays.asList(args).subList(1, args.length)) {
        try (TestDatabase db = connect(query, Path.of(args[0]))) {
          System.out.println("rows " + db.rows(query.substring(query.indexOf(':') + 1)));
        } catch (SQLException | RuntimeException e) {
          System.out.println(Throwables.getCausalChain(e));
        }
      }
    }

    private static TestDatabase connect(String query, Path directory) throws SQLException {
      if (query.startsWith(PARQUET)) {
        return DuckParquet.open(TestDatabase.SIEVE, directory);
      }
      HeapTable table = SampleTables.facts(10);
      if (query.startsWith(HEAP)) {
        return TestDatabase.of(TestDatabase.SIEVE, Map.of("t", table));
      }
      return query.startsWith(VECTORS)
          ? TestDatabase.of(TestDatabase.SIEVE, Map.of("t", ArrowTables.DEFAULT.inMemory(table)))
          : TestDatabase.of(TestDatabase.SIEVE, directory);
    }
  }
}
