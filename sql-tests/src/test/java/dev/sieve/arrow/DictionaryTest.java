package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static dev.sieve.arrow.TestDatabase.TWO_THREADS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dictionaries that grow, are replaced, hold NULLs or are missing, in a file and in a reader. */
class DictionaryTest {
  private static final ArrowType.Int INDEX = new ArrowType.Int(8, false);

  private final BufferAllocator allocator = new RootAllocator();
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final WriteChannel out = new WriteChannel(Channels.newChannel(bytes));

  @TempDir Path directory;

  @BeforeEach
  void writeSchema() throws IOException {
    FieldType type =
        new FieldType(true, new ArrowType.Utf8(), new DictionaryEncoding(7, false, INDEX));
    MessageSerializer.serialize(out, new Schema(List.of(new Field("s", type, null))));
  }

  @AfterEach
  void nothingLeaks() {
    allocator.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE, TWO_THREADS})
  void eachRecordBatchUsesTheDictionaryOfItsTime(String url) throws Exception {
    indices(null, null);
    dictionary(false, "a", null, "b");
    indices(0, 1, 2, null);
    dictionary(true, "c", "a");
    indices(3, 4, 0);
    dictionary(false, "b", "c", "d", "e", "f");
    indices(0, 1, 4);
    try (TestDatabase db = connect(url)) {
      for (String table : List.of("f", "r")) {
        assertEquals(
            "null null a null b null c a a b c f",
            String.join(" ", db.rows("select s from " + table)));
        assertEquals(
            List.of("a", "c", "a", "a", "c"),
            db.rows("select s from " + table + " where s in ('a', 'c')"));
        assertEquals(List.of("c", "c", "f"), db.rows("select s from " + table + " where s > 'b'"));
        assertEquals(List.of("4"), db.rows("select count(*) from " + table + " where s is null"));
      }
      assertEquals(List.of("18"), db.rows("select count(*) from f join r on f.s = r.s"));
    }
  }

  @Test
  void anUnsignedIndexReachesEveryEntry() throws Exception {
    dictionary(false, IntStream.range(0, 256).mapToObj(i -> "v" + i).toArray());
    indices(255, 128);
    try (TestDatabase db = connect(SIEVE)) {
      assertEquals(List.of("v255"), db.rows("select s from f where s > 'v2'"));
    }
  }

  @Test
  void anIndexOutsideTheDictionaryIsAnError() throws Exception {
    dictionary(false, "a");
    indices(0, 1);
    try (TestDatabase db = connect(SIEVE)) {
      db.assertFails("select s from f", "t.arrows", "\"s\"", "index 1");
      db.assertFails("select count(*) from f where s = 'a'", "t.arrows", "index 1");
      db.assertFails("select s from r", "\"s\"", "index 1");
    }
  }

  @Test
  void anIndexWithoutDictionaryIsAnError() throws Exception {
    indices(0);
    try (TestDatabase db = connect(SIEVE)) {
      db.assertFails("select s from f", "t.arrows", "dictionary of 0");
    }
  }

  private TestDatabase connect(String url) throws Exception {
    ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    byte[] stream = bytes.toByteArray();
    return TestDatabase.of(
        url,
        Map.of(
            "f",
            ArrowTable.ofFile(Files.write(directory.resolve("t.arrows"), stream)),
            "r",
            ArrowTable.ofReaders(
                () -> new ArrowStreamReader(new ByteArrayInputStream(stream), allocator))));
  }

  private void dictionary(boolean delta, Object... entries) throws IOException {
    try (VectorSchemaRoot root =
            RawColumn.root(allocator, RawColumn.of("d", new ArrowType.Utf8(), entries));
        ArrowDictionaryBatch batch =
            new ArrowDictionaryBatch(7, new VectorUnloader(root).getRecordBatch(), delta)) {
      MessageSerializer.serialize(out, batch);
    }
  }

  private void indices(Object... indices) throws IOException {
    try (VectorSchemaRoot root = RawColumn.root(allocator, RawColumn.of("s", INDEX, indices));
        ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
      MessageSerializer.serialize(out, batch);
    }
  }
}
