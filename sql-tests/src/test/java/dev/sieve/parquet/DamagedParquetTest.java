package dev.sieve.parquet;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.assertMentions;
import static dev.sieve.parquet.RawParquet.element;
import static dev.sieve.parquet.RawParquet.plain;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Bytes;
import dev.sieve.arrow.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a file holds, a query gives rows or an error that names the file. */
class DamagedParquetTest {
  private static final String ROWS =
      """
      SELECT i AS id, nullif(i % 3, 1)::INT AS k, 'text ' || i AS s, 'c' || i % 2 AS c, i % 3 = 0 AS b,
        (i * 1.5)::DECIMAL(25, 1) AS d, i * 0.5::DOUBLE AS x, [i, NULL] AS l,
        {'m': MAP {'k': i}} AS nested
      FROM range(40) t(i)
      """;

  @TempDir Path directory;
  private int version;

  @ParameterizedTest
  @CsvSource({
    "'', it is empty",
    "'id;name\n1;a', not a Parquet file",
    "PAR1 and so on, no footer",
    "PAR1 and so on PAR1, its footer claims",
    "PARE and so on PARE, encrypted"
  })
  void aForeignFileLeavesTheOthersUsable(String content, String reason) throws Exception {
    Files.writeString(directory.resolve("bad.parquet"), content);
    DuckParquet.write(directory.resolve("good.parquet"), "SELECT 1 AS id");
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      db.assertFails("select * from bad", "bad.parquet", reason);
      assertEquals(List.of("1"), db.rows("select * from good"));
    }
  }

  @Test
  void aPageIsCheckedAgainstItsChecksumWhenOneOfItsRowsIsRead() throws Exception {
    byte[] bytes = paged().toBytes(footer -> {});
    bytes[Bytes.indexOf(bytes, plain(1025L))]++;
    Files.write(directory.resolve("t.parquet"), bytes);
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      assertEquals(List.of("1003"), db.rows("select v from t where id * 2 = 6"));
      db.assertFails("select v from t where id * 2 = 42", "t.parquet", "\"v\"", "checksum");
    }
  }

  @Test
  void aFooterIsCheckedBeforeItIsBelieved() throws Exception {
    paged()
        .write(
            directory.resolve("counted.parquet"), f -> f.row_groups.get(0).setNum_rows(1L << 40));
    paged()
        .write(
            directory.resolve("wide.parquet"), f -> f.schema.get(0).setNum_children(2_000_000_000));
    paged()
        .write(
            directory.resolve("secret.parquet"),
            footer ->
                footer
                    .row_groups
                    .get(0)
                    .columns
                    .get(1)
                    .setCrypto_metadata(
                        ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(
                            new EncryptionWithFooterKey())));
    // A version, and then a list of 90 million elements.
    Files.write(
        directory.resolve("listed.parquet"),
        HexFormat.of().parseHex("50415231150219fc8095f52a0800000050415231"));
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      db.assertFails("select count(*) from counted", "counted.parquet", "damaged");
      db.assertFails("select count(*) from wide", "wide.parquet", "damaged");
      db.assertFails("select count(*) from listed", "listed.parquet", "damaged");
      db.assertFails("select v from secret", "secret.parquet", "\"v\"", "encrypted");
      assertEquals(List.of("39"), db.rows("select max(id) from secret"));
    }
  }

  /** Overwrites a few seeded bytes at a time. {@code -DdamageRounds=n} makes it long. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 5",
        "COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 5, PARQUET_VERSION v2",
        "COMPRESSION snappy",
        "COMPRESSION zstd",
        "COMPRESSION lz4_raw",
        "paged"
      })
  void anyDamageIsNamed(String options) throws Exception {
    Path file = directory.resolve("t.parquet");
    boolean paged = options.equals("paged");
    byte[] whole =
        paged
            ? paged().toBytes(footer -> {})
            : Files.readAllBytes(DuckParquet.write(file, ROWS, options));
    replace(file, whole);
    String sql =
        paged
            ? "select * from t where id > 12 and v < 1035"
            : "select id, k, s, c, b, d, x, l[1], nested.m['k'] from t"
                + " where (s > 'text 2' or k > 0) and c in ('c0', 'c1') and id <> 7";
    Random random = new Random(Integer.getInteger("seed", 5));
    int rounds = Integer.getInteger("damageRounds", 200);
    int errors = 0;
    try (TestDatabase db = DuckParquet.open(SIEVE, directory);
        PreparedStatement query = db.connection().prepareStatement(sql)) {
      for (int round = 0; round < rounds; round++) {
        byte[] bytes = whole.clone();
        for (int i = 0; i < 2; i++) {
          int at = random.nextInt(bytes.length);
          int[] values = {0, 0x7F, 0x80, 0xFF, bytes[at] + 1, bytes[at] + 2, random.nextInt()};
          bytes[at] = (byte) values[random.nextInt(values.length)];
        }
        replace(file, bytes);
        try {
          TestDatabase.rows(query);
        } catch (SQLException e) {
          assertMentions(e, "Parquet file " + file);
          errors++;
        }
      }
    }
    assertTrue(errors > rounds / 5, errors + " errors");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileMayBeRenamedOverButNotWrittenToWhileItIsRead(boolean renamed) throws Exception {
    Path file = directory.resolve("t.parquet");
    DuckParquet.write(file, "FROM range(9000) t(id)", "ROW_GROUP_SIZE 2048");
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    try (TestDatabase db = DuckParquet.open(SIEVE + "sieve.threads=1;", directory);
        Statement statement = db.connection().createStatement();
        ResultSet rows = statement.executeQuery("select id from t")) {
      assertTrue(rows.next());
      if (renamed) {
        DuckParquet.write(file, "SELECT 1 AS id");
        assertEquals(8999, readAll(rows));
      } else {
        Files.write(file, Files.readAllBytes(file));
        assertMentions(
            assertThrows(SQLException.class, () -> readAll(rows)), "t.parquet", "overwritten");
      }
    }
  }

  private static int readAll(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      assertEquals(++count, rows.getLong(1));
    }
    return count;
  }

  private static RawParquet paged() throws IOException {
    return new RawParquet()
        .sorted(
            element("id", Type.INT64),
            LongStream.range(0, 40).mapToObj(RawParquet::plain).toList(),
            10)
        .sorted(
            element("v", Type.INT64),
            LongStream.range(1000, 1040).mapToObj(RawParquet::plain).toList(),
            10);
  }

  private void replace(Path file, byte[] bytes) throws IOException {
    Files.deleteIfExists(file);
    Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(1000L * ++version));
  }
}
