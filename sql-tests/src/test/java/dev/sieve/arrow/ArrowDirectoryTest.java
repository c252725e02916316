package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static dev.sieve.arrow.TestDatabase.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files are tables, and how a schema follows them. */
class ArrowDirectoryTest {
  private static final HeapTable FACTS = SampleTables.facts(100);
  private static final ArrowTables WRITER = ArrowTables.DEFAULT.withBatchRows(30);

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE, SIEVE + "sieve.enabled=false;"})
  void readsBothFormatsWithEachCodec(String url) throws Exception {
    List<String> expected;
    try (TestDatabase heap = TestDatabase.of(STOCK, Map.of("t", FACTS))) {
      expected = heap.rows("select * from t");
    }
    for (CodecType codec : CodecType.values()) {
      WRITER.withCodec(codec).write(FACTS, directory.resolve("file_" + codec + ".arrow"));
      WRITER
          .withCodec(codec)
          .withDictionaries()
          .write(FACTS, directory.resolve("stream_" + codec + ".arrows"));
    }
    try (TestDatabase db = TestDatabase.of(url, directory)) {
      for (CodecType codec : CodecType.values()) {
        assertEquals(expected, db.rows("select * from file_" + codec));
        assertEquals(expected, db.rows("select * from stream_" + codec));
      }
      assertEquals(
          url.equals(SIEVE), db.plan("select k from file_ZSTD").contains("SieveArrowScan"));
    }
  }

  @Test
  void theContentDecidesTheFormatAndTheExtensionHasAnyCase() throws Exception {
    write("x.arrows", "stream.arrow");
    write("x.arrow", "file.ARROWS");
    write("x.arrow", "two.dots.Feather");
    write("x.arrow", "._hidden.arrow");
    Files.writeString(directory.resolve("notes.txt"), "no table");
    try (TestDatabase db = TestDatabase.of(SIEVE, directory);
        ResultSet tables = db.connection().getMetaData().getTables(null, "adhoc", "%", null)) {
      Set<String> names = new HashSet<>();
      while (tables.next()) {
        String name = tables.getString("TABLE_NAME");
        names.add(name);
        assertEquals(List.of("4950"), db.rows("select sum(id) from `" + name + "`"));
      }
      assertEquals(Set.of("file", "stream", "two.dots"), names);
    }
  }

  @Test
  void twoFilesWithOneNameAreAnErrorForThatNameOnly() throws Exception {
    for (String name : List.of("t.arrow", "t.feather", "u.arrow")) {
      WRITER.write(FACTS, directory.resolve(name));
    }
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      db.assertFails("select * from t", "t.arrow", "t.feather");
      assertEquals(List.of("100"), db.rows("select count(*) from u"));
    }
  }

  @Test
  void aFileWithoutRecordBatchesIsAnEmptyTable() throws Exception {
    WRITER.withDictionaries().write(SampleTables.facts(0), directory.resolve("a.arrow"));
    WRITER.write(SampleTables.facts(0), directory.resolve("b.arrows"));
    Files.write(
        directory.resolve("c.arrow"), RawColumn.file(RawColumn.of("s", new ArrowType.Utf8())));
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      assertEquals(
          List.of(),
          db.rows("select s from a union all select s from b union all select s from c"));
    }
  }

  @Test
  void aRelativeDirectoryIsFoundFromTheModelFile() throws Exception {
    WRITER.writeAll(Map.of("t", FACTS), directory.resolve("data"));
    Path model =
        Files.writeString(
            directory.resolve("model.json"),
            """
            {"version": "1.0", "defaultSchema": "A", "schemas": [{"name": "A", "type": "custom",
             "factory": "dev.sieve.arrow.ArrowSchemaFactory", "operand": {"directory": "data"}}]}
            """);
    try (TestDatabase db = TestDatabase.of(SIEVE + "model=" + model + ";", Map.of())) {
      assertEquals(List.of("100"), db.rows("select count(*) from t"));
    }
  }

  @Test
  void aMissingDirectoryOrOperandIsNamed() {
    Path missing = directory.resolve("missing");
    assertMentions(
        Throwables.getRootCause(
            assertThrows(Exception.class, () -> TestDatabase.of(SIEVE, missing))),
        missing.toString(),
        "does not exist");
    String url = SIEVE + "schemaFactory=dev.sieve.arrow.ArrowSchemaFactory;";
    assertMentions(
        Throwables.getRootCause(
            assertThrows(Exception.class, () -> TestDatabase.of(url, Map.of()))),
        "schema.directory");
  }

  @Test
  void reportsItsRowCount() throws Exception {
    assertEquals(
        100, WRITER.inFile(FACTS, directory.resolve("a.arrow")).getStatistic().getRowCount());
    assertEquals(
        100, WRITER.inFile(FACTS, directory.resolve("b.arrows")).getStatistic().getRowCount());
    assertEquals(100, WRITER.inMemory(FACTS).getStatistic().getRowCount());
  }

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE})
  void noticesFilesThatComeChangeAndGo(String url) throws Exception {
    Path file = directory.resolve("t.arrow");
    // A directory that has not changed for long is listed only once.
    Files.setLastModifiedTime(directory, FileTime.fromMillis(0));
    try (TestDatabase db = TestDatabase.of(url, directory)) {
      db.assertFails("select count(*) from t", "not found");
      WRITER.withCodec(CodecType.ZSTD).write(FACTS, file);
      try (PreparedStatement sum = db.connection().prepareStatement("select sum(id) from t")) {
        assertEquals(List.of("4950"), TestDatabase.rows(sum));
        WRITER.withCodec(CodecType.ZSTD).write(SampleTables.facts(10), file);
        assertEquals(List.of("45"), TestDatabase.rows(sum));

        ArrowType integer = new ArrowType.Int(32, true);
        Files.write(
            file,
            RawColumn.file(RawColumn.of("other", integer, 7), RawColumn.of("id", integer, 1)));
        assertMentions(
            assertThrows(SQLException.class, () -> TestDatabase.rows(sum)),
            "t.arrow",
            "columns were");
        assertEquals(List.of("1"), db.rows("select sum(id) from t"));

        Files.delete(file);
        assertMentions(
            assertThrows(SQLException.class, () -> TestDatabase.rows(sum)), "t.arrow", "not exist");
      }
    }
  }

  @Test
  void connectionsShareATableUntilItsColumnsChange() throws Exception {
    Path file = directory.resolve("t.arrow");
    WRITER.write(FACTS, file);
    try (TestDatabase one = TestDatabase.of(SIEVE, directory);
        TestDatabase other = TestDatabase.of(SIEVE, directory)) {
      assertEquals(List.of("4950"), one.rows("select sum(id) from t"));
      Table first = tableOf(one);
      WRITER.write(SampleTables.facts(10), file);
      assertSame(first, tableOf(other));
      Files.write(file, RawColumn.file(RawColumn.of("s", new ArrowType.Utf8())));
      try (TestDatabase later = TestDatabase.of(SIEVE, directory)) {
        assertNotSame(first, tableOf(later));
      }
    }
  }

  private static Table tableOf(TestDatabase db) throws SQLException {
    SchemaPlus root = db.connection().unwrap(CalciteConnection.class).getRootSchema();
    return root.subSchemas().get("adhoc").tables().get("t");
  }

  private void write(String as, String name) throws Exception {
    WRITER.write(FACTS, directory.resolve(as));
    Files.move(directory.resolve(as), directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }
}
