package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Micro- and nanosecond times keep all their digits. */
class FineTimeTest {
  private static final ArrowType INT = new ArrowType.Int(32, true);
  private static final ArrowType BIGINT = new ArrowType.Int(64, true);
  private static final long NEW_YEAR_2024 = 1_704_067_200_000_000L;
  private static final String AT = "timestamp '2024-01-01 00:00:00";

  @TempDir static Path directory;

  /**
   * The large tables have each time twice: as {@code ts}, and as {@code n}, its nanoseconds. Their
   * times crowd into a few milliseconds, before 1970 and in 2024.
   */
  @BeforeAll
  static void writeTables() throws IOException {
    writeRandom("us", TimeUnit.MICROSECOND, 1000, 3000);
    writeRandom("ns", TimeUnit.NANOSECOND, 1, 300);
    writeRandom("ms", TimeUnit.MILLISECOND, 1_000_000, 20);
    writeRandom("s", TimeUnit.SECOND, 1_000_000_000, 5);
    long at = NEW_YEAR_2024;
    write(
        "t",
        RawColumn.of("id", INT, 1, 2, 3, 4, 5),
        RawColumn.of(
            "ts", timestamp(TimeUnit.MICROSECOND, null), at + 100, at + 200, at + 1000, -1, null),
        RawColumn.of(
            "zoned",
            timestamp(TimeUnit.NANOSECOND, "UTC"),
            at * 1000 + 1,
            at * 1000 + 2,
            0,
            -1,
            null),
        RawColumn.of("tod", new ArrowType.Time(TimeUnit.MICROSECOND, 64), 100, 200, 1000, 0, null),
        RawColumn.of(
            "span", new ArrowType.Duration(TimeUnit.MICROSECOND), 100, 200, 1000, -200, null));
  }

  private static ArrowType timestamp(TimeUnit unit, @Nullable String zone) {
    return new ArrowType.Timestamp(unit, zone);
  }

  private static void writeRandom(String name, TimeUnit unit, long nanos, int rows)
      throws IOException {
    Random random = new Random(rows);
    Object[][] columns = new Object[4][rows];
    for (int i = 0; i < rows; i++) {
      long time =
          (random.nextBoolean() ? NEW_YEAR_2024 * 1000 : 0)
              + random.nextInt(-40, 40) * 50_000L
              + random.nextInt(2);
      long units = Math.floorDiv(time, nanos);
      boolean absent = random.nextInt(20) == 0;
      columns[0][i] = i;
      columns[1][i] = i % 7;
      columns[2][i] = absent ? null : units;
      columns[3][i] = absent ? null : units * nanos;
    }
    write(
        name,
        RawColumn.of("id", INT, columns[0]),
        RawColumn.of("g", INT, columns[1]),
        RawColumn.of("ts", timestamp(unit, null), columns[2]),
        RawColumn.of("n", BIGINT, columns[3]));
  }

  private static void write(String name, RawColumn... columns) throws IOException {
    Files.write(directory.resolve(name + ".arrow"), RawColumn.file(columns));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*), sum(a.id) from us a join us b using (ts)",
        "select count(*), sum(a.id) from us a join ns b on a.ts = b.ts",
        "select count(*), count(b.id) from us a left join ms b on a.ts = b.ts",
        "select count(*), sum(a.id) from s b join ns a on a.ts = b.ts",
        "select count(*) from ns a join ms b on a.g = b.g and a.ts > b.ts",
        "select id from ns where ts in (select ts from us where g = 1) order by id",
        "select id from ms where ts not in (select ts from ns where ts is not null and g = 1) order by id",
        "select id from ns where (g, ts) in (select g, max(ts) from ns group by g) order by id",
        "select id from ns a where ts = (select min(ts) from ns b where b.g = a.g) order by id",
        "select id, (select count(*) from us b where b.ts < a.ts) from ns a where id < 9 order by id",
        "select id from ms a where exists (select 1 from ns b where b.ts = a.ts and b.g <> a.g) order by id",
        "select id from ns where ts > all (select ts from ms where ts is not null) order by id",
        "select a.id, b.c from ns a, lateral (select count(*) c from ms where ms.ts > a.ts) b where a.id < 9 order by 1",
        "select min(id), count(*) from us group by ts order by 1",
        "select count(distinct ts), count(ts) from ns",
        "select count(distinct x) from (select array_agg(ts) a from ns group by g), unnest(a) u(x)",
        "with recursive r(t, d) as (select min(ts), 0 from ns union all select us.ts, d + 1 from r join us on us.id < 9 and us.ts > r.t) select count(*), count(distinct t), max(d) from r",
        "with recursive r(t) as (select min(ts) from ms union select ns.ts from r join ns on ns.id < 9 and ns.ts > r.t) select count(*) from r",
        "select a.id, b.k from ms a asof join (select min(id) k, g, ts from ns group by g, ts) b match_condition b.ts < a.ts on a.g = b.g order by 1",
        "select id from ns order by ts desc, id",
        "select id from us order by ts, id limit 50",
        "select id, rank() over (partition by g order by ts), count(*) over (partition by ts) from ns order by id",
        "select id from (select id, ts, lag(ts) over (order by id) p from ns) where ts > p order by id",
        "select count(*) from (select ts from us union select ts from ns union select ts from ms)",
        "select count(*) from (select ts from us intersect select ts from ns)",
        "select count(*) from (select ts from ns except select ts from s)",
        "select count(distinct case when a.g = 1 then b.ts else coalesce(a.ts, b.ts) end) from ns a, ms b",
        "with w as (select ts, count(*) c from us group by ts) select sum(a.c) from w a join w b on a.ts = b.ts"
      })
  void aTimeGivesTheAnswerOfItsNanoseconds(String sql) throws SQLException {
    for (String settings : List.of("", "sieve.joins=false;sieve.lists=false;")) {
      try (TestDatabase db = TestDatabase.of(SIEVE + "fun=postgresql;" + settings, directory)) {
        assertEquals(db.rows(sql.replaceAll("\\bts\\b", "n")), db.rows(sql), settings);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          ts = @.0002'                                                   # 2
          ts = @'                                                        # ~~
          ts > @.0001' and ts <= @.001'                                  # 2 3
          ts between @.0000999' and @.0001001'                           # 1
          ts = '2024-01-01 00:00:00.000200'                              # 2
          ts < @' or ts = @.001'                                         # 3 4
          ts < timestamp '9999-12-31 00:00:00' and ts > date '1970-01-01' # 1 2 3
          ts in (@.0002', @.001', @.0001001')                            # 2 3
          ts not in (@', @.001')                                         # 1 2 4
          ts in ('2024-01-01 00:00:00.0001', @.0002' - interval '0' day) # 1 2
          (id, ts) in ((1, @.0001'), (2, @.0001'))                       # 1
          (id, ts) = (2, @.0002')                                        # 2
          ts in (select v from (values (@.0002'), (@')) w(v))            # 2
          ts + interval '1' month = timestamp '2024-02-01 00:00:00.0002' # 2
          ts - interval '0.0001' second(1, 4) = @'                       # 1
          ts - span = @'                                                 # 1 2 3
          span > interval '0.00015' second(1, 5)                         # 2 3
          tod = time '00:00:00.0002'                                     # 2
          zoned > @.000000001'                                           # 2
          cast(ts as timestamp(3)) = @'                                  # 1 2
          cast(ts as timestamp(6)) = @.0002'                             # 2
          cast(zoned as timestamp(6)) = @'                               # 1 2
          ceil(ts to second) = timestamp '2024-01-01 00:00:01'           # 1 2 3
          extract(microsecond from ts) in (200, 1000)                    # 2 3
          extract(nanosecond from zoned) = 2                             # 2
          zoned < ts                                                     # 1 2 3
          extract(year from ts) = 1969                                   # 4
          cast(ts as date) = date '1969-12-31'                           # 4
          """)
  void aLiteralKeepsItsDigits(String condition, String ids) throws SQLException {
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      String sql = "select id from t where " + condition.replace("@", AT) + " order by id";
      assertEquals(ids, String.join(" ", db.rows(sql)));
    }
  }

  @Test
  void aParameterKeepsItsDigits() throws SQLException {
    Timestamp second = Timestamp.from(Instant.parse("2024-01-01T00:00:00.000200Z"));
    Timestamp third = Timestamp.from(Instant.parse("2024-01-01T00:00:00.001Z"));
    try (TestDatabase db = TestDatabase.of(SIEVE, directory);
        PreparedStatement again =
            db.connection().prepareStatement("select id from t where ts = ?")) {
      again.setTimestamp(1, second);
      assertEquals(List.of("2"), TestDatabase.rows(again));
      again.setTimestamp(1, third);
      assertEquals(List.of("3"), TestDatabase.rows(again));
      assertEquals(List.of("1", "4"), db.rows("select id from t where ts < ?", second));
      assertEquals(
          List.of("2", "3"), db.rows("select id from t where ts in (?, ?)", second, third));
      assertEquals(
          List.of("2", "3"),
          db.rows("select id from t where ts = any (?)", List.of(second, third)));
    }
  }

  @Test
  void aSelectedTimeKeepsItsDigits() throws SQLException {
    List<String> times = new ArrayList<>();
    try (TestDatabase db = TestDatabase.of(SIEVE, directory);
        Statement statement = db.connection().createStatement();
        ResultSet rows =
            statement.executeQuery(
                "select ts, zoned, span from t where id in (2, 4) order by ts")) {
      while (rows.next()) {
        times.add(
            rows.getTimestamp(1).toInstant()
                + " "
                + ((Timestamp) rows.getObject("zoned")).toInstant()
                + " "
                + rows.getString(1));
      }
      assertEquals(Types.TIMESTAMP, rows.getMetaData().getColumnType(1));
    }
    assertEquals(
        List.of(
            "1969-12-31T23:59:59.999999Z 1969-12-31T23:59:59.999999999Z 1969-12-31 23:59:59.999",
            "2024-01-01T00:00:00.000200Z 2024-01-01T00:00:00.000000002Z 2024-01-01 00:00:00.000"),
        times);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select count(*) over (order by ts range interval '0.001' second preceding) from us order by id | select count(*) over (order by n range 1000000 preceding) from us order by id
          select sum(id) over (partition by g order by ts desc range between current row and interval '0.00015' second(1, 5) following) from ns order by id | select sum(id) over (partition by g order by n desc range between current row and 150000 following) from ns order by id
          select timestampdiff(microsecond, a.ts, b.ts) from us a, us b where a.id < 9 and b.id < 9 and abs(a.n - b.n) < 1e9 order by 1 | select (b.n - a.n) / 1000 from us a, us b where a.id < 9 and b.id < 9 and abs(a.n - b.n) < 1e9 order by 1
          select timestampdiff(millisecond, date '1970-01-01', ts) from ns where n < 1e9 order by id | select n / 1000000 from ns where n < 1e9 order by id
          select UNIX_MICROS(ts) from us order by id | select n / 1000 from us order by id
          select count(distinct ts), count(distinct window_start) from table(tumble((select ts from us where n > 0), descriptor(ts), interval '0.001' second)) | select count(distinct n), count(distinct n / 1000000) from us where n > 0
          select count(*) from us where ts >= '2024-01-01' | select count(*) from us where n >= 1704067200000000000
          """)
  void measuresAsItsNanosecondsDo(String sql, String inNanoseconds) throws SQLException {
    try (TestDatabase db = TestDatabase.of(SIEVE + "fun=bigquery;", directory)) {
      assertEquals(db.rows(inNanoseconds), db.rows(sql));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          zoned > timestamp '2024-01-01 09:00:00.000000001' | 2
          zoned between timestamp '1970-01-01 09:00:00' and '2024-01-01 09:00:00' | 3
          zoned < '1970-01-01 09:00:00' | 4
          zoned in ('1970-01-01 09:00:00', '2024-01-02') | 3
          zoned = cast('1970-01-01 09:00:00' as timestamp with local time zone) | 3
          zoned in (select timestamp '1970-01-01 09:00:00' from t) | 3
          timestampdiff(hour, date '1970-01-01', zoned) = 9 | 3
          timestampdiff(hour, zoned, timestamp '1970-01-01 10:59:59.9999') = 1 and id = 3 | 3
          """)
  void aTimeWithoutAZoneIsLocal(String condition, String id) throws SQLException {
    try (TestDatabase db = TestDatabase.of(SIEVE + "timeZone=Asia/Tokyo;", directory)) {
      assertEquals(List.of(id), db.rows("select id from t where " + condition));
    }
  }

  @Test
  void anOperatorThatWouldRoundNamesTheCast() throws SQLException {
    String frame =
        "select count(*) over (order by %s range interval '1' month preceding) from t where id %s";
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      TestDatabase.assertMentions(
          assertThrows(Exception.class, () -> db.rows(frame.formatted("ts", "< 3"))),
          "CAST(\"ts\" AS TIMESTAMP(3))");
      assertEquals(List.of("2", "2"), db.rows(frame.formatted("cast(ts as timestamp(3))", "< 3")));
      assertEquals(List.of("1"), db.rows(frame.formatted("ts", "= 3")));
    }
  }

  @Test
  void onlyAPlanThatReadsAFineTimeChanges() throws SQLException {
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      assertTrue(db.plan("select id from us where ts > " + AT + "'").contains("1704067200000.000"));
      String coarse = db.plan("select ts from ms where ts > " + AT + ".0002'");
      assertFalse(coarse.contains("TIME_") || coarse.contains("DECIMAL"), coarse);
    }
  }
}
