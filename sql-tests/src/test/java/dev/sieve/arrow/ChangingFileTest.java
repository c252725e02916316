package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file that is written to while a query reads it. */
class ChangingFileTest {
  private static final int ROWS = 10_000;
  private static final HeapTable FACTS = SampleTables.facts(ROWS);

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "0, NO_COMPRESSION, select * from t",
    "0, NO_COMPRESSION, 'select id from t where s in (''name 1'', ''name 2'')'",
    "0.5, NO_COMPRESSION, select big + k from t",
    "0.99999, NO_COMPRESSION, select s from t",
    "0.5, ZSTD, select * from t"
  })
  void aCutIsAnSqlError(double kept, CodecType codec, String sql) throws Exception {
    Path file = directory.resolve("t.arrow");
    ArrowTables.DEFAULT.withBatchRows(2000).withCodec(codec).write(FACTS, file);
    assertFailsAfter(
        sql,
        () -> {
          try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            return channel.truncate((long) (kept * channel.size()));
          }
        });
  }

  @Test
  void aCopyOverItIsAnSqlError() throws Exception {
    Path file = directory.resolve("t.arrow");
    ArrowTables.DEFAULT.write(FACTS, file);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertFailsAfter("select id from t", () -> Files.write(file, Files.readAllBytes(file)));
  }

  @Test
  void aRenameOverItLeavesTheQueryItsRows() throws Exception {
    Path file = directory.resolve("t.arrow");
    ArrowTables.DEFAULT.write(FACTS, file);
    try (TestDatabase db = TestDatabase.of(SIEVE, directory);
        Statement statement = db.connection().createStatement();
        ResultSet rows = statement.executeQuery("select id from t")) {
      assertTrue(rows.next());
      ArrowTables.DEFAULT.write(SampleTables.facts(3), file);
      assertEquals(ROWS - 1, readAll(rows));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aReplacedFileIsLetGoWithoutACollectionOrAnotherQuery() throws Exception {
    Path file = directory.resolve("t.arrow");
    ArrowTables.DEFAULT.write(SampleTables.facts(50_000), file);
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      try (Statement statement = db.connection().createStatement()) {
        assertTrue(statement.executeQuery("select id from t").next());
        ArrowTables.DEFAULT.write(FACTS, file);
        assertTrue(isMapped(file));
      }
      for (int wait = 0; wait < 200 && isMapped(file); wait++) {
        Thread.sleep(25);
      }
      assertFalse(isMapped(file));
    }
  }

  private static boolean isMapped(Path file) throws IOException {
    return Files.readString(Path.of("/proc/self/maps")).contains(file + " (deleted)");
  }

  private void assertFailsAfter(String sql, Callable<?> change) throws Exception {
    try (TestDatabase db = TestDatabase.of(SIEVE, directory);
        Statement statement = db.connection().createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertTrue(rows.next());
      change.call();
      TestDatabase.assertMentions(
          assertThrows(SQLException.class, () -> readAll(rows)),
          "t.arrow",
          "truncated or overwritten");
    }
  }

  private static int readAll(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }
}
