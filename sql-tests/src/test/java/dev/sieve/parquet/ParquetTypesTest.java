package dev.sieve.parquet;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static dev.sieve.arrow.TestDatabase.TWO_THREADS;
import static dev.sieve.parquet.RawParquet.element;
import static dev.sieve.parquet.RawParquet.plain;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Range;
import com.google.common.primitives.Bytes;
import dev.sieve.arrow.TestDatabase;
import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.logical.stats.TableStatistics;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.Struct;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.Wrapper;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type, encoding and codec that DuckDB writes, beside what DuckDB reads. */
class ParquetTypesTest {
  private static final String FLAT =
      """
      SELECT i::INT AS id, (n % 3 = 0) AS b, (n % 250 - 125)::TINYINT AS i8, n::SMALLINT AS i16,
        n * 1000000007 - 99999999999 AS i64, (n % 256)::UTINYINT AS u8,
        (n * 900000)::UINTEGER AS u32, (n / 8)::REAL + 0.5 AS f, n * 0.25::DOUBLE AS d,
        (n % 7 - 3.25)::DECIMAL(6, 2) AS small, (n * 12345.678)::DECIMAL(18, 3) AS money,
        (CASE WHEN i < 3000 THEN -n ELSE n * 100000000000000000000 END)::DECIMAL(32, 4) AS wide,
        'text é' || n || repeat('x', i % 40) AS s, ['a', '', 'ccc'][n % 3 + 1] AS category,
        DATE '1965-01-01' + n::INT AS dt, md5(n::VARCHAR)::UUID AS u, NULL::INT AS nothing
      FROM (SELECT i, CASE WHEN i % 11 <> 5 AND i NOT BETWEEN 900 AND 1500 THEN i END AS n
        FROM range(4500) t(i))
      """;

  private static final String NESTED =
      """
      SELECT i::INT AS id,
        CASE WHEN i % 5 > 0 THEN list_transform(range(i % 4), x -> nullif(x + i, 7)) END AS l,
        CASE WHEN i % 7 > 0 THEN {'a': nullif(i % 3, 1), 'names': ['n' || i % 9, NULL],
          'part': CASE WHEN i % 2 = 0 THEN {'dt': DATE '2020-01-01' + i::INT} END} END AS s,
        CASE WHEN i % 3 > 0 THEN MAP {'k': i, 'j' || i % 2: NULL} END AS m,
        [[i], [], [i + 1, i + 2]] AS ll, [{'x': i, 'y': 'y' || i}] AS ls
      FROM range(4500) t(i)
      """;

  /** All of these times lie within one millisecond. */
  private static final String NESTED_TIMES =
      """
      SELECT id, CASE WHEN id % 5 > 0 THEN {'ts': x, 'whole': x::TIMESTAMP_MS, 'n': id} END AS s,
        CASE WHEN id % 4 > 0 THEN [x, x + INTERVAL 2 MICROSECONDS] END AS l,
        MAP {'k': x} AS m, [{'ts': x, 'n': id}] AS ls
      FROM (SELECT i::INT AS id, TIMESTAMP '1969-12-31 23:59:59.999' + to_microseconds(i) AS x
        FROM range(12) t(i))
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"v1, snappy", "v2, zstd", "v1, gzip", "v2, lz4_raw", "v2, uncompressed"})
  void flatColumnsAreAsDuckDbReadsThem(String version, String codec) throws Exception {
    String options = "ROW_GROUP_SIZE 2048, PARQUET_VERSION " + version + ", COMPRESSION " + codec;
    Path file = DuckParquet.write(directory.resolve("t.parquet"), FLAT, options);
    try (TestDatabase db = DuckParquet.open(TWO_THREADS, directory)) {
      for (String sql :
          List.of(
              "select * from t",
              "select * from t where mod(id, 97) = 3 or s like '%é44%'",
              "select category, b, count(*), sum(small), sum(wide), min(s), max(u32), sum(d),"
                  + " count(nothing) from t where mod(id, 9) > 0 group by category, b order by 1, 2")) {
        assertEquals(DuckParquet.rows(on(file, sql)), db.rows(sql), sql);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {STOCK, SIEVE + "sieve.batchSize=77;", SIEVE + "sieve.enabled=false;"})
  void nestedValuesAreArraysRowsAndMaps(String url) throws Exception {
    Path file = DuckParquet.write(directory.resolve("t.parquet"), NESTED, "ROW_GROUP_SIZE 2048");
    String values =
        "select id, cardinality(l), l[1], l[3], s.a, s.names[1], s.part.dt, m['k'], cardinality(m),"
            + " ll[3][2], cardinality(ll[2]), ls[1].y from t where mod(id, 13) < 5";
    try (TestDatabase db = DuckParquet.open(url, directory)) {
      assertEquals(
          DuckParquet.rows(on(file, values.replaceAll("cardinality\\((l)", "len($1"))),
          db.rows(values));
      String counts = "select count(l), count(s), count(m), count(s.part) from t";
      assertEquals(DuckParquet.rows(on(file, counts)), db.rows(counts));
      assertEquals(
          DuckParquet.rows(on(file, "select sum(list_sum(l)) from t")),
          db.rows("select sum(x) from t, unnest(t.l) as u(x)"));
    }
  }

  @Test
  void jdbcGivesAnArrayOfUnsignedNumbers() throws Exception {
    DuckParquet.write(
        directory.resolve("t.parquet"),
        "SELECT [255]::UTINYINT[] AS pixels, [18446744073709551615]::UBIGINT[] AS hashes");
    try (TestDatabase db = DuckParquet.open(SIEVE, directory);
        ResultSet rows = db.connection().createStatement().executeQuery("select * from t")) {
      assertTrue(rows.next());
      assertEquals("[255]", Arrays.toString((Object[]) rows.getArray(1).getArray()));
      assertEquals(
          "[18446744073709551615]", Arrays.toString((Object[]) rows.getArray(2).getArray()));
    }
  }

  @Test
  void timesKeepAllTheirDigits() throws Exception {
    DuckParquet.write(
        directory.resolve("t.parquet"),
        """
        SELECT TIMESTAMP '1969-12-31 23:59:59.999999' AS us, TIME '01:02:03.000004' AS tod,
          TIMESTAMP_NS '2024-01-01 00:00:00.000000001' AS ns, INTERVAL 26 HOUR AS span,
          INTERVAL 1 MONTH AS months_long, 18446744073709551615::UBIGINT AS big
        """);
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      assertEquals(
          List.of("+1 02:00:00.000000"),
          db.rows(
              "select span from t where us = timestamp '1969-12-31 23:59:59.999999'"
                  + " and tod > time '01:02:03.000003' and ns > timestamp '2024-01-01 00:00:00'"
                  + " and ns < timestamp '2024-01-01 00:00:00.000000002' and big > 5"));
      db.assertFails("select months_long from t", "t.parquet", "1 months");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select count(distinct s.ts), count(distinct l[1]), count(distinct m['k']) from t |
          select id from t where s.ts = timestamp '1969-12-31 23:59:59.999003' |
          select id from t where ls[1].ts < timestamp '1969-12-31 23:59:59.999003' |
          select a.id, b.id from t a join t b on a.s.ts = b.l[2] |
          select id from t where s.ts in (select l[2] from t) |
          select id from t a where exists (select 1 from t b where b.l[1] = a.m['k'] and b.id > 3) |
          select id from t order by s.ts desc nulls last, id limit 3 |
          select count(*) from (select distinct s from t) |
          select count(*) from (select l from t group by l) |
          select count(*) from (select s from t union select s from t where id > 4) |
          select count(distinct x) from t, unnest(t.l) u(x) |
          select count(distinct x), count(distinct y) from t, unnest(t.l, t.ls) u(x, y, z) | select (select count(distinct x) from t, unnest(t.l) u(x)), count(*) from t
          select count(distinct u.ts) from t, unnest(t.ls) u(ts, n) | select count(distinct x.ts) from t, unnest(t.ls) u(x)
          select count(distinct v) from t, unnest(t.m) u(k, v) | select count(distinct m['k']) from t
          select sum(extract(microsecond from s.ts)), count(s), count(s.whole) from t |
          select count(distinct r.c.ts) from (select coalesce(s, s) c, id from t order by id limit 7) r |
          select count(distinct p[1]) from (select lag(l) over (order by id) p from t) |
          select count(distinct a[2]) from (select array[s.whole, s.ts] a from t) |
          select count(*) from t a join t b on a.l = b.l |
          select sum(cardinality(l)) from t | select sum(len(l)) from t
          """)
  void timesInsideOtherValuesKeepTheirDigits(String sql, String onDuckDb) throws Exception {
    Path file = DuckParquet.write(directory.resolve("t.parquet"), NESTED_TIMES);
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      assertEquals(DuckParquet.rows(on(file, onDuckDb == null ? sql : onDuckDb)), db.rows(sql));
    }
  }

  @Test
  void jdbcGivesTheDigitsOfAField() throws Exception {
    DuckParquet.write(directory.resolve("t.parquet"), NESTED_TIMES);
    try (TestDatabase db = DuckParquet.open(SIEVE, directory);
        ResultSet rows =
            db.connection()
                .createStatement()
                .executeQuery("select s.ts, t.* from t where id = 1")) {
      assertTrue(rows.next());
      assertEquals(999_001_000, rows.getTimestamp(1).getNanos());
      Object[] fields = rows.getObject("s", Struct.class).getAttributes();
      assertEquals(999, ((Timestamp) fields[0]).getNanos() / 1_000_000);
      assertEquals(2, ((Object[]) rows.getArray("l").getArray()).length);
    }
  }

  @Test
  void sparksTimestampsMayLieInAnyYear() throws Exception {
    byte[] lastDay = Bytes.concat(plain(1_000_001L), Arrays.copyOf(plain(5_373_484L), 4));
    byte[] epoch = Bytes.concat(plain(1L), Arrays.copyOf(plain(2_440_588L), 4));
    new RawParquet()
        .sorted(element("ts", Type.INT96), List.of(lastDay, epoch), 1)
        .write(directory.resolve("t.parquet"), footer -> {});
    try (TestDatabase db = DuckParquet.open(SIEVE, directory)) {
      assertEquals(
          List.of("9999-12-31 00:00:00.001", "1970-01-01 00:00:00.000"),
          db.rows("select ts from t where ts > timestamp '1970-01-01 00:00:00'"));
    }
  }

  /** Two of the stored days are before the calendar's reform, and the third is its first. */
  @ParameterizedTest
  @CsvSource({
    "legacyDateTime, '', 1000-01-01, 1582-09-24",
    "version, 2.4.8, 1000-01-01, 1582-09-24",
    "version, 3.5.1, 1000-01-06, 1582-10-04"
  })
  void sparksLegacyCalendarIsRebased(String key, String value, String first, String second)
      throws Exception {
    DuckParquet.write(
        directory.resolve("t.parquet"),
        "SELECT DATE '1970-01-01' + n AS d, to_timestamp(n * 86400.0 + 3600) AS ts"
            + " FROM (VALUES (-354280), (-141438), (-141427)) v(n), range(50)",
        "KV_METADATA {'org.apache.spark.%s': '%s'}".formatted(key, value));
    try (TestDatabase db = DuckParquet.open(SIEVE + "timeZone=UTC;", directory)) {
      assertEquals(
          Stream.of(first, second, "1582-10-15").map(day -> day + "|" + day + " 01:00:00").toList(),
          db.rows(
              "select distinct cast(d as varchar), cast(cast(ts as timestamp) as varchar) from t"
                  + " order by 1"));
      assertEquals(
          List.of("50"), db.rows("select count(*) from t where d = date '" + second + "'"));
    }
  }

  @Test
  void footersGiveThePlannerItsFigures() throws Exception {
    Table table =
        ParquetTable.of(
            DuckParquet.write(
                directory.resolve("t.parquet"),
                "SELECT CASE WHEN i = 77777 THEN -5 WHEN i % 4 > 0 THEN i % 1000 END AS k"
                    + " FROM range(100000) t(i)"));
    assertEquals(100_000, table.getStatistic().getRowCount());
    ColumnStatistics k = ((Wrapper) table).unwrapOrThrow(TableStatistics.class).columnStatistics(0);
    assertEquals(Range.closed(-5.0, 999.0), k.range());
    assertEquals(0.25, k.nullShare());
    assertEquals(750, k.distinct(), 50);
  }

  private static String on(Path file, String sql) {
    return "with t as (from '" + file + "') " + sql;
  }
}
