package dev.sieve.parquet;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static dev.sieve.arrow.TestDatabase.TWO_THREADS;
import static dev.sieve.arrow.TestDatabase.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.arrow.TestDatabase;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders of parts. One mechanism serves both formats, so most of it is tried on Parquet. */
class FolderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE})
  void columnsAreMatchedByNameAndNumbersWiden(String url) throws Exception {
    write(
        "t/a.parquet",
        "SELECT 1::TINYINT AS id, 1.5::DECIMAL(3, 1) AS price, 2 AS x, {'p': 1} AS s");
    write("t/more/b.snappy.parquet", "SELECT 0.5::DOUBLE AS x, 'new' AS note, 5000000000 AS ID");
    write(
        "t/000000_0",
        "SELECT 3::UINTEGER AS id, 123456 AS price, {'q': 'q', 'p': 5000000000} AS s");
    write("t/_temporary/c.parquet", "SELECT 9 AS id");
    write("t/.d.parquet", "SELECT 9 AS id");
    Files.writeString(directory.resolve("t/_SUCCESS"), "");
    Files.writeString(directory.resolve("t/README"), "no part");
    try (TestDatabase db = DuckParquet.open(url, directory)) {
      assertEquals(
          List.of(
              "1|1.5|2.0|null|1|null",
              "3|123456.0|null|null|5000000000|q",
              "5000000000|null|0.5|new|null|null"),
          db.rows("select id, price, x, note, s.p, s.q from t order by id"));
    }
  }

  @Test
  void whatWouldGiveAWrongAnswerIsRefused() throws Exception {
    write("t/a.parquet", "SELECT 1 AS id");
    write("t/b.parquet", "SELECT 'one' AS id");
    write("inexact/a.parquet", "SELECT 9007199254740993 AS x");
    write("inexact/b.parquet", "SELECT 0.5::DOUBLE AS x");
    write("delta/a.parquet", "SELECT 1 AS id");
    Files.createDirectory(directory.resolve("delta/_delta_log"));
    write("good.parquet/part-0.parquet", "SELECT 1 AS id");
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      db.assertFails(
          "select * from t", "\"id\"", "INT32 in", "a.parquet", "VARCHAR in", "b.parquet");
      db.assertFails("select x from inexact", "a.parquet", "9007199254740993");
      db.assertFails("select * from delta", "Delta Lake");
      assertEquals(List.of("1"), db.rows("select * from good"));
    }
  }

  @Test
  void keyValueFoldersAreTypedColumns() throws Exception {
    String query =
        "FROM (VALUES (1, 7, DATE '2024-02-29', 'a/b=c +é%', '007', TIMESTAMP '2020-01-01 10:00:00'),"
            + " (2, -12, NULL, NULL, '12', NULL)) v(id, n, dt, s, zip, ts)";
    write("t", query, "PARTITION_BY (n, dt, s, zip, ts)");
    write("t/n=__HIVE_DEFAULT_PARTITION__/x.parquet", "SELECT 3 AS id");
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      assertEquals(
          List.of(
              "1|8|2024|a/b=c +é%|007|2020-01-01 10:00:00.000",
              "2|-11|null|null|12|null", "3|null|null|null|null|null"),
          db.rows("select id, n + 1, extract(year from dt), s, zip, ts from t order by id"));
    }
    try (TestDatabase db = DuckParquet.open(SIEVE, directory.resolve("t"))) {
      assertEquals(List.of("2"), db.rows("select id from t where n < 0"));
    }
  }

  @Test
  void aFilesOwnColumnCountsAndNotItsFoldersName() throws Exception {
    write("t/dt=2024-01-02/a.parquet", "SELECT DATE '2024-01-01' AS dt");
    write("t/dt=2024-01-01/b.parquet", "SELECT 1 AS other");
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      assertEquals(List.of("2"), db.rows("select count(*) from t where dt = date '2024-01-01'"));
    }
  }

  @Test
  void aPreparedStatementFollowsTheFolder() throws Exception {
    write("t/k=1/a.parquet", "SELECT 1 AS v");
    try (TestDatabase db = DuckParquet.open(SIEVE, directory);
        PreparedStatement sum = db.connection().prepareStatement("select sum(v * k) from t")) {
      assertEquals(List.of("1"), TestDatabase.rows(sum));
      write("t/k=10/b.parquet", "SELECT 'more' AS extra, 2::TINYINT AS v");
      write("t/k=1/a.parquet", "SELECT 3 AS v");
      assertEquals(List.of("23"), TestDatabase.rows(sum));
      assertEquals(List.of("more"), db.rows("select max(extra) from t"));

      assertEquals(List.of("5"), db.rows("select sum(v) from t"));
      Path wider = write("t/k=10/c.parquet", "SELECT 5000000000 AS v");
      assertMentions(
          assertThrows(SQLException.class, () -> TestDatabase.rows(sum)), "c.parquet", "prepared");
      assertEquals(List.of("5000000005"), db.rows("select sum(v) from t"));

      Files.delete(wider);
      write("t/k=x/d.parquet", "SELECT 1 AS v");
      assertMentions(
          assertThrows(SQLException.class, () -> TestDatabase.rows(sum)), "k=x", "prepared");
    }
  }

  @Test
  void arrowHasFoldersToo() throws Exception {
    for (int part = 1; part <= 3; part++) {
      SqlTypeName type = part == 1 ? SqlTypeName.BIGINT : SqlTypeName.INTEGER;
      Object value = part == 1 ? (Object) 5_000_000_000L : (Object) part;
      ArrowTables.DEFAULT.writeAll(
          Map.of(
              "part",
              HeapTable.of(
                  types -> types.builder().add("v", type).build(),
                  List.<Object[]>of(new Object[] {value}))),
          directory.resolve("t/k=" + part));
    }
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      assertEquals(List.of("1|5000000000", "3|3"), db.rows("select k, v from t where k <> 2"));
    }
  }

  /** {@code -Dparts=10000} tries a large folder. */
  @Test
  void aFolderMayHaveManyFiles() throws Exception {
    int parts = Integer.getInteger("parts", 300);
    Path one = write(".one.parquet", "FROM range(10) t(v)");
    for (int part = 0; part < parts; part++) {
      Files.copy(
          one, Files.createDirectories(directory.resolve("t/k=" + part)).resolve("a.parquet"));
    }
    try (TestDatabase db = DuckParquet.open(TWO_THREADS, directory)) {
      assertEquals(
          List.of(parts + "|" + 45L * parts), db.rows("select count(distinct k), sum(v) from t"));
    }
  }

  private Path write(String name, String query) throws Exception {
    return write(name, query, "");
  }

  private Path write(String name, String query, String options) throws Exception {
    return DuckParquet.write(directory.resolve(name), query, options);
  }
}
