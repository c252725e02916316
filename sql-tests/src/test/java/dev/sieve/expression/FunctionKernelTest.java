package dev.sieve.expression;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernels of everyday functions, and the memo of the others, give what stock's code gives. */
class FunctionKernelTest {
  private static final int ROWS = 1500;
  private static final List<String> PIECES =
      List.of("a", "B", "/", "//", " ", "é", "日本", "ab", "x=", "Z[", "@", "0123456");
  private static final List<String> NUMERALS =
      Splitter.on('|')
          .splitToList(
              "0|-0|7| 12 |+5|-|.|1.|.5|-2.50|1e3|1E-2|n/a||NaN|-Infinity|0x1p3|1d|١٢|2147483647"
                  + "|2147483648|-2147483648|9223372036854775807|9223372036854775808|1.2.3|--1"
                  + "|0.1234567890123456789|123456789012345.6|2024-02-29|2023-02-30|12,5|1 2|true");
  private static final List<String> DOCUMENTS =
      Splitter.on('|')
          .splitToList(
              ("{'a':1}|{'a':1.50,'b':2}|{'a':'x\\n\\u00e9'}|{'a':null}|{'a':[1]}|{'a':{'b':true}}"
                      + "|{'a':1,'a':2}|{'a':{'b':1},'a':{}}|{'c':{'a':3},'a':{'b':-1e3}}|{'a':1|[1]|7|"
                      + "|{'a':12345678901234567890}|{'a':1} x|{'a':1,}|{'a':1,'b':tru}|{}|{'A':1}")
                  .replace('\'', '"'));

  private static final HeapTable TABLE = table(new Random(1));

  private static HeapTable table(Random random) {
    List<Object[]> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      StringBuilder text = new StringBuilder();
      // The first rows are ASCII, for the kernels that take only that.
      int ascii = id < ROWS / 3 ? 5 : PIECES.size();
      random.ints(random.nextInt(14), 0, ascii).forEach(i -> text.append(PIECES.get(i)));
      long time = 1_700_000_000_000L + random.nextLong(id % 2 == 0 ? 1L << 28 : 1L << 37);
      Object[] row = {
        id,
        text.toString(),
        time,
        (int) (time / 86_400_000) - random.nextInt(9),
        switch (id % 3) {
          case 0 -> (random.nextInt(4001) - 2000) / 200.0;
          case 1 -> random.nextGaussian() * Math.pow(10, random.nextInt(22) - 5);
          default -> (random.nextInt(2001) - 1000) * 0.005;
        },
        NUMERALS.get(random.nextInt(NUMERALS.size())),
        DOCUMENTS.get(random.nextInt(DOCUMENTS.size()))
      };
      if (id % 5 == 0) {
        row[1 + random.nextInt(row.length - 1)] = null;
      }
      rows.add(row);
    }
    return HeapTable.of(
        "ID INTEGER, S VARCHAR NULL, TS TIMESTAMP(3) NULL, D DATE NULL, X DOUBLE NULL,"
            + " N VARCHAR NULL, J VARCHAR NULL",
        rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "length(s), upper(s), lower(s), position('/' in s), strpos(s, 'éa'), left(s, 3),"
            + " left(s, 11), right(s, 2), right(s, 9), trim(s), ltrim(s), trim(trailing 'a' from s)",
        "split_part(s, '/', 1), split_part(s, '/', 3), split_part(s, '//', 2),"
            + " split_part(s, 'é', 2), split_part(s, '/', -1), replace(s, '//', '/'),"
            + " replace(s, 'é', ''), replace(s, 'a', 'long'), starts_with(s, 'a'),"
            + " ends_with(s, 'B/'), concat(s, '-', n)",
        "s ilike 'A%', s ilike '%b/%', s not ilike '_a%', s ilike '%!%%' escape '!',"
            + " s ilike '%z[%', s rlike 'aB', regexp_contains(s, '^a/'), regexp_contains(s, 'a.B'),"
            + " regexp_extract(s, '/(a+)'), regexp_replace(s, '[aB]+', '-'), initcap(s), md5(n)",
        "date_trunc(ts, month), date_trunc(d, week), timestamp_trunc(ts, hour), floor(ts to day),"
            + " floor(ts to minute), floor(ts to quarter), datetime_trunc(ts, year),"
            + " ceil(ts to month), date_part('year', ts), date_part('hour', ts),"
            + " date_part('dow', d), last_day(d), dayname(d), cast(d as varchar)",
        "to_char(ts, 'YYYY-MM'), to_char(ts, 'Day, DD Mon YYYY'), to_char(ts, 'YYYY-MM-DD HH24'),"
            + " to_char(ts, 'YYYY-MM-DD HH24:MI:SS'), to_char(ts, 'HH24:MI'), to_char(ts, 'MI HH12'),"
            + " format_datetime('%Y-%m-%d %H:%M:%S', ts), format_datetime('%b %d', ts),"
            + " format_date('%Y/%j', d)",
        "timestampdiff(minute, timestamp '2024-06-01 00:00:00', ts),"
            + " timestampdiff(day, d, date '2024-06-01'), timestampdiff(week, d, date '2024-06-01'),"
            + " timestampdiff(second, ts, timestamp '2024-06-01 00:00:00')",
        "round(x), round(x, 1), round(x, 2), round(x, 7), round(x, -1), floor(x), ceil(x),"
            + " sqrt(x), power(x, 2), ln(abs(x) + 1), log10(abs(x) + 1), exp(x), sin(x), cos(x)",
        "truncate(x), truncate(x, 1), truncate(x, 3), truncate(x, -1), truncate(id, -1), sign(x),"
            + " cast(x as decimal(30, 2)), cast(x as decimal(30, 0)), atan2(x, id), tan(x),"
            + " case when abs(x) < 900 then cast(x as decimal(6, 3)) end,"
            + " case when abs(x) < 900 then cast(x as smallint) end,"
            + " case when abs(x) < 1e18 then cast(x as bigint) end",
        "floor((id - 700) * 0.37), ceil((id - 700) * 0.37), truncate((id - 700) * 0.037, 2),"
            + " cast((id * 2 - 1401) * 1.0037 as varchar), cast(id * (id - 700) as varchar),"
            + " cast(unix_millis(ts) * -4000000 as varchar), extract(epoch from ts),"
            + " unix_seconds(ts), date_diff(d, date '2024-02-29', day), bitand(id, unix_date(d)),"
            + " timestampdiff(year, timestamp '2001-01-01 00:00:00', ts)",
        "case when x < 0 then 'below' when x < 1 then null when x < 5 then 'Über' end,"
            + " upper(case when x < 0 then 'é' else 'b' end) || s, coalesce(s, n, 'none'),"
            + " lower(coalesce(substring(s from 3 for 2), 'ÉA')), upper(s || 'ß')",
        "safe_cast(n as integer), safe_cast(n as bigint), safe_cast(n as double),"
            + " safe_cast(n as decimal(12, 2)), safe_cast(n as smallint), safe_cast(n as date),"
            + " cast(cast(id as varchar) as bigint), cast(cast(x as varchar) as double)",
        "json_value(j, '$.a'), json_value(j, 'lax $.a.b'), json_value(j, 'strict $.a.b'),"
            + " json_value(j, '$.a[0]'), json_value(j, '$.a' default 'none' on error)"
      })
  void agreeWithStock(String items) throws SQLException {
    String sql = "select id, " + items + " from t where id not in (-1, -2) order by id";
    List<String> expected = rows("jdbc:calcite:", TABLE, sql);
    assertEquals(ROWS, expected.size());
    for (Table table : List.of(TABLE, ArrowTables.DEFAULT.withBatchRows(250).inMemory(TABLE))) {
      List<String> actual = rows("jdbc:sieve:", table, sql);
      for (int i = 0; i < ROWS; i++) {
        assertEquals(
            expected.get(i), actual.get(i), TABLE.rows().get(i)[5] + " " + TABLE.rows().get(i)[6]);
      }
    }
  }

  /** Stock leaves out the zero before the point. */
  @Test
  void aFractionPrintsWithItsZero() throws SQLException {
    assertEquals(
        List.of("-0.005", "0.000", "0.005"),
        rows(
            "jdbc:sieve:",
            ArrowTables.DEFAULT.inMemory(TABLE),
            "select cast((id - 1) * 0.005 as varchar) from t where id < 3"));
  }

  @Test
  void aMemoThatFillsUpOrFailsStaysRight() throws SQLException {
    List<Object[]> rows =
        IntStream.range(0, 120_000)
            .mapToObj(i -> new Object[] {i < 60_000 ? i / 3 * 7 : i})
            .toList();
    Table table = ArrowTables.DEFAULT.inMemory(HeapTable.of("K INTEGER", rows));
    assertEquals(
        List.of(String.valueOf(rows.size())),
        rows(
            "jdbc:sieve:",
            table,
            "select count(*) from t where cast(cast(k as varchar) as int) + 0 = k"));
    SQLException failure =
        assertThrows(
            SQLException.class,
            () ->
                rows(
                    "jdbc:sieve:",
                    table,
                    "select max(parse_date('%Y', 'x' || cast(k as varchar))) from t"));
    assertTrue(failure.getMessage().contains("x0"), failure.getMessage());
  }

  private static List<String> rows(String url, Table table, String sql) throws SQLException {
    try (Connection connection =
        DriverManager.getConnection(url + "fun=standard,bigquery,postgresql,mysql,spark")) {
      connection.unwrap(CalciteConnection.class).getRootSchema().add("T", table);
      return Jdbc.rowsInOrder(connection, sql);
    }
  }
}
