package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.impl.NullableStructWriter;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.complex.impl.UnionMapWriter;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists, structs and maps, in a host's vectors and in a compressed file. */
class NestedTest {
  private static final int ROWS = 300;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE + "sieve.batchSize=7;"})
  void areArraysRowsAndMaps(String url) throws Exception {
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      expected.add(
          i % 5 == 0
              ? "null|null|null|null|null|null"
              : "%d|%s|%d|1970-01-01 00:00:%02d|%d|%d"
                  .formatted(i % 3, i % 3 == 2 ? i + 1 : null, i, i % 60, -i, 2 * i + 1));
    }
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = fill(allocator)) {
      Path file = directory.resolve("t.arrow");
      try (FileChannel out =
              FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          ArrowFileWriter writer =
              new ArrowFileWriter(
                  root,
                  null,
                  out,
                  Map.of(),
                  IpcOption.DEFAULT,
                  CommonsCompressionFactory.INSTANCE,
                  CodecType.ZSTD)) {
        writer.writeBatch();
      }
      for (ArrowTable table : List.of(ArrowTable.ofRoots(List.of(root)), ArrowTable.ofFile(file))) {
        try (TestDatabase db = TestDatabase.of(url, Map.of("t", table))) {
          assertEquals(
              expected,
              db.rows("select cardinality(l), l[2], s.n, s.moment, m[7], pair[2] from t"));
        }
      }
    }
  }

  /** Every fifth row is NULL throughout. */
  private static VectorSchemaRoot fill(BufferAllocator allocator) {
    ListVector lists = ListVector.empty("l", allocator);
    StructVector structs = StructVector.empty("s", allocator);
    MapVector maps = MapVector.empty("m", allocator, false);
    FixedSizeListVector pairs = FixedSizeListVector.empty("pair", 2, allocator);
    BigIntVector halves =
        pairs
            .<BigIntVector>addOrGetVector(FieldType.nullable(new ArrowType.Int(64, true)))
            .getVector();
    UnionListWriter list = lists.getWriter();
    NullableStructWriter struct = structs.getWriter();
    UnionMapWriter map = maps.getWriter();
    for (int i = 1; i < ROWS; i += i % 5 == 4 ? 2 : 1) {
      list.setPosition(i);
      list.startList();
      for (int item = 0; item < i % 3; item++) {
        list.writeInt(i + item);
      }
      list.endList();
      struct.setPosition(i);
      struct.start();
      struct.integer("n").writeInt(i);
      struct.timeStampSec("moment").writeTimeStampSec(i % 60);
      struct.end();
      map.setPosition(i);
      map.startMap();
      map.startEntry();
      map.key().integer().writeInt(7);
      map.value().integer().writeInt(-i);
      map.endEntry();
      map.endMap();
      pairs.setNotNull(i);
      halves.setSafe(2 * i + 1, 2L * i + 1);
    }
    VectorSchemaRoot root = VectorSchemaRoot.of(lists, structs, maps, pairs);
    root.setRowCount(ROWS);
    return root;
  }
}
