package dev.sieve.databases;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a change stores, and what a query reads, is the value itself. */
class StoredDataTest {
  private static final String ID = new UUID(0x4000, (1L << 63) + 1).toString();

  /** Without the servers, those that have had faults of their own. */
  static List<Engine> engines() {
    return Engine.available().stream()
        .filter(engine -> Engine.hasServers() || engine == Engine.SQLITE || engine == Engine.DUCKDB)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aChangeStoresWhatItWasGiven(Engine engine) throws SQLException {
    String table = "CREATE TABLE t (id INTEGER, n INTEGER DEFAULT 42, s VARCHAR(20))";
    try (ScratchDatabase a = engine.create().run(table);
        ScratchDatabase b =
            Engine.H2
                .create()
                .run(
                    table,
                    "INSERT INTO t VALUES (1, 10, 'it''s'), (2, 30, '日本\\'), (3, 20, NULL)");
        Connection sieve = ScratchDatabase.sieve("", a, b)) {
      assertEquals(3, update(sieve, "INSERT INTO a.t SELECT * FROM b.t"));
      assertEquals(b.rows("SELECT * FROM t"), a.rows("SELECT * FROM t"));
      assertEquals(3, b.rows("SELECT * FROM t").size());

      assertEquals(
          0,
          update(sieve, "UPDATE a.t SET n = 0 WHERE 1 = 0")
              + update(sieve, "DELETE FROM a.t WHERE FALSE"));
      update(
          sieve,
          "INSERT INTO a.t SELECT id + 10, 0 AS n, 'top' FROM a.t x ORDER BY x.n DESC LIMIT 1");
      update(sieve, "INSERT INTO a.t (s, id) VALUES ('a', 4), ('longer', 5)");
      update(sieve, "INSERT INTO a.t (id, s) VALUES (?, ?), (7, ?)", 6, "é", null);
      update(
          sieve,
          "UPDATE a.t SET s = s || '!', n = n / 4 * 4 WHERE id IN (SELECT id FROM b.t WHERE n < 30)");
      update(sieve, "UPDATE a.t SET id = n, s = CAST(id AS VARCHAR) WHERE id = 2");
      assertEquals(
          List.of(
              "12|0|top",
              "1|8|it's!",
              "30|30|2",
              "3|20|null",
              "4|42|a",
              "5|42|longer",
              "6|42|é",
              "7|42|null"),
          a.rows("SELECT * FROM t"));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void subQueriesThatADatabaseLacksFindTheRightRows(Engine engine) throws SQLException {
    try (ScratchDatabase a =
            engine
                .create()
                .run(
                    "CREATE TABLE t (id INTEGER, x INTEGER, y INTEGER)",
                    "CREATE TABLE u (x INTEGER, y INTEGER)",
                    "INSERT INTO t VALUES (1, 1, 1), (2, NULL, 1), (3, NULL, 7), (4, 2, 5), (5, 3, 5)",
                    "INSERT INTO u VALUES (1, 1), (2, NULL), (NULL, 2)");
        Connection sieve = ScratchDatabase.sieve("", a)) {
      for (String test :
          List.of(
              "(t.x, (SELECT MIN(y) FROM a.u)) IN (SELECT x, y FROM a.u)",
              "NOT (x < ALL (SELECT x FROM a.u WHERE y >= t.y AND x > 0 AND y + t.id < 9))",
              "id < 2 AND x IN (SELECT x FROM a.u WHERE y >= t.y OR y < CAST(NULL AS INTEGER))",
              "id = 1 AND EXISTS (SELECT x FROM a.u WHERE y > t.id + 5 GROUP BY ROLLUP (x))",
              """
              EXISTS (SELECT 1 FROM (SELECT COUNT(*) n FROM a.u WHERE x = t.y AND x = t.x) c
                FULL JOIN a.u ON n = u.y WHERE n = 1)""",
              """
              1 IN (SELECT RANK() OVER (ORDER BY k) FROM (SELECT t.id k FROM a.u WHERE y = t.x AND x = 1)
                EXCEPT ALL SELECT x FROM a.u WHERE x > t.id)""")) {
        assertEquals(List.of("1"), Jdbc.rows(sieve, "SELECT id FROM a.t WHERE " + test), test);
      }
      assertEquals(
          List.of("2", "3", "4", "5"),
          Jdbc.rows(
              sieve,
              """
              SELECT id FROM a.t WHERE (SELECT MIN(y) FROM a.u WHERE x > 0)
                NOT IN (SELECT COALESCE(y, 9) FROM a.u WHERE x = t.x)"""));
      assertEquals(
          List.of("1", "2", "3", "5"),
          Jdbc.rows(
              sieve,
              """
              SELECT id FROM a.t
              WHERE (y = 1 OR x NOT IN (SELECT x FROM a.u WHERE x >= t.x AND x <= t.id))
                AND (id = 1 OR x NOT IN (SELECT y FROM a.u WHERE y >= t.x AND y <= t.id))"""));
      assertEquals(
          List.of("4", "5"),
          Jdbc.rows(
              sieve,
              """
              SELECT id FROM (SELECT id, x, 0 AS "c" FROM a.t) t
              WHERE x <> SOME (SELECT x FROM a.u WHERE x < t.id)"""));
      assertEquals(
          List.of("1|true", "2|false", "3|false", "4|false", "5|false"),
          Jdbc.rows(
              sieve,
              """
              SELECT id, (m, m) IN (SELECT x, y FROM a.u WHERE x >= t.id AND y > 0)
              FROM (SELECT id, MIN(x) OVER () m FROM a.t) t"""));

      update(sieve, "DELETE FROM a.t WHERE (x, y) NOT IN (SELECT x, y FROM a.u WHERE y > 0)");
      assertEquals(List.of("1", "2"), a.rows("SELECT id FROM t"));
      update(sieve, "DELETE FROM a.t WHERE (x, y) IN (SELECT x, y FROM a.u)");
      assertEquals(List.of("2"), a.rows("SELECT id FROM t"));
      update(sieve, "INSERT INTO a.t (id) SELECT 5 UNION ALL SELECT id + 10 FROM a.t");
      assertEquals(List.of("12", "2", "5"), a.rows("SELECT id FROM t"));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aChangeThatFailsStoresNothing(Engine engine) throws SQLException {
    try (ScratchDatabase a =
            engine
                .create()
                .run(
                    "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, s VARCHAR(5))",
                    "INSERT INTO t VALUES (1, 0, 'x'), (2, 1, 'y')");
        Connection sieve = ScratchDatabase.sieve("sieve.remoteSqlLimit=400", a)) {
      addNumbers(sieve, 300);
      List<String> failing =
          new ArrayList<>(
              List.of(
                  "INSERT INTO a.t (id) SELECT 301 - k FROM numbers",
                  "UPDATE a.t SET n = id / n",
                  "UPDATE a.t SET n = (SELECT id FROM a.t)"));
      if (engine != Engine.SQLITE && engine != Engine.DUCKDB) {
        failing.add("INSERT INTO a.t VALUES (3, 0, 'too long')");
        failing.add("INSERT INTO a.t (id, s) VALUES (3, 'too long'), (4, 'x')");
        failing.add("UPDATE a.t SET s = 'too long'");
        failing.add("UPDATE a.t SET s = s || ' long'");
        failing.add(
            "INSERT INTO a.t SELECT k + 5, 0, 'a long ' || CAST(k AS VARCHAR) FROM numbers WHERE k = 1");
      }
      if (engine.isMariadb()) {
        failing.add("UPDATE a.t SET id = n + 5, n = id");
        // MariaDB would run this, and could delete other rows than it should.
        failing.add(
            "DELETE FROM a.t x WHERE n NOT IN (SELECT COUNT(*) OVER () FROM numbers WHERE k < x.id)");
      }
      for (String sql : failing) {
        assertThrows(SQLException.class, () -> update(sieve, sql), sql);
        assertEquals(List.of("1|0|x", "2|1|y"), a.rows("SELECT * FROM t"), sql);
      }
      assertEquals(300, update(sieve, "INSERT INTO a.t (id) SELECT k + 5 FROM numbers"));
      assertEquals(List.of("302"), a.rows("SELECT COUNT(*) FROM t"));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void timesKeepTheirMicroseconds(Engine engine) throws SQLException {
    assumeFalse(engine == Engine.SQLITE, "it has no times");
    String table = "CREATE TABLE t (id INTEGER, ts TIMESTAMP(6), d DATE, tm TIME(6))";
    Timestamp second = Timestamp.valueOf("2024-03-10 10:00:00.1232");
    try (ScratchDatabase a = engine.create().run(table);
        ScratchDatabase b =
            Engine.H2
                .create()
                .run(
                    table,
                    "INSERT INTO t VALUES (1, '2024-03-10 10:00:00.1231', '2024-03-10', '10:00:00.000001'), (2, '"
                        + second
                        + "', '1969-12-31', '10:00:00.000002'), (3, '1969-12-31 23:59:59.999999', NULL, NULL)");
        Connection sieve = ScratchDatabase.sieve("", a, b);
        SentSql sent = new SentSql()) {
      update(sieve, "INSERT INTO a.t SELECT * FROM b.t");
      assertEquals(
          List.of("1|1", "2|2", "3|3"),
          Jdbc.rows(sieve, "SELECT x.id, y.id FROM a.t x JOIN b.t y ON x.ts = y.ts"));
      assertEquals(
          List.of("1|1", "2|2"),
          Jdbc.rows(sieve, "SELECT x.id, y.id FROM a.t x JOIN b.t y ON x.tm = y.tm"));
      assertEquals(
          List.of("5"),
          Jdbc.rows(
              sieve,
              "SELECT COUNT(*) FROM a.t x JOIN b.t y ON CAST(x.ts AS TIMESTAMP(3)) = CAST(y.ts AS TIMESTAMP(3))"));
      assertEquals(List.of(second), column(sieve, "SELECT ts FROM a.t WHERE ts = ?", second));
      assertEquals(
          List.of(second),
          column(
              sieve, "SELECT MAX(ts) FROM a.t WHERE d = ?", java.sql.Date.valueOf("1969-12-31")));
      assertEquals(
          List.of("2"),
          Jdbc.rows(sieve, "SELECT id FROM a.t WHERE ts > TIMESTAMP '2024-03-10 10:00:00.12315'"));
      sent.take();
      assertEquals(
          List.of(second),
          column(
              sieve,
              "SELECT x.ts FROM b.t y, a.t x WHERE x.id = y.id AND x.ts >= ? AND x.ts < TIMESTAMP '2030-01-01 00:00:00' AND EXTRACT(YEAR FROM x.ts) = 2024",
              second));
      assertContains(sent.take().toString(), "10:00:00.1232'", "2030-01-01", "YEAR");

      assertEquals(
          List.of("2"),
          Jdbc.rows(
              sieve,
              "SELECT x.id FROM a.t x JOIN b.t y ON x.id = y.id WHERE COALESCE(x.ts, TIMESTAMP '2001-01-01 00:00:00') + INTERVAL '1' DAY > TIMESTAMP '2024-03-11 10:00:00.12315'"));
      assertEquals(engine != Engine.HSQLDB, sent.take().toString().contains("2001-01-01"));
      assertEquals(
          List.of("2"),
          Jdbc.rows(
              sieve,
              "WITH RECURSIVE r(n, z) AS (SELECT id, ts FROM a.t WHERE id = 1 UNION ALL SELECT n + 1, z FROM r WHERE n < 2) SELECT COUNT(z) FROM r"));

      update(
          sieve,
          "INSERT INTO a.t (id, ts) VALUES (4, ?), (5, TIMESTAMP '2024-03-10 10:00:00.1232')",
          second);
      update(sieve, "INSERT INTO a.t (id, ts) VALUES (6, TIMESTAMP '2024-03-10 10:00:00.1232')");
      update(
          sieve,
          "INSERT INTO a.t (id, ts) SELECT 7, CAST(? AS TIMESTAMP(6)) FROM b.t WHERE id = 1",
          second);
      update(sieve, "UPDATE a.t SET ts = ? WHERE id = 3", second);
      assertEquals(
          6, update(sieve, "DELETE FROM a.t WHERE ts IN (SELECT ts FROM b.t WHERE id = 2)"));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void uuidsAndInstantsOfTwoProductsMatch(Engine engine) throws SQLException {
    assumeTrue(engine == Engine.POSTGRESQL || engine == Engine.DUCKDB);
    String table = "CREATE TABLE t (id INTEGER, u UUID, z TIMESTAMP WITH TIME ZONE, j JSON)";
    String row = "INSERT INTO t VALUES (1, '" + ID + "', '%s', '1')";
    try (ScratchDatabase a =
            engine.create().run(table, row.formatted("2024-06-01 08:00:00.000001+00"));
        ScratchDatabase b =
            Engine.H2.create().run(table, row.formatted("2024-06-01 10:00:00.000001+02"));
        Connection sieve = ScratchDatabase.sieve("", a, b);
        SentSql sent = new SentSql()) {
      add(
          sieve,
          "TEXTS",
          HeapTable.of("S VARCHAR(40)", List.of(new Object[] {ID}, new Object[] {"none"})));
      for (String from :
          List.of(
              "a.t x JOIN b.t y ON x.z = y.z",
              "b.t x JOIN a.t y ON x.z = y.z",
              "a.t JOIN texts ON u = s",
              "a.t, texts WHERE s = u",
              "a.t WHERE u IN (SELECT s FROM texts)",
              "texts WHERE s IN (SELECT u FROM a.t)",
              "a.t WHERE u = '" + ID + "'",
              "a.t x JOIN b.t y ON x.u = y.u")) {
        sent.take();
        assertEquals(List.of("1"), Jdbc.rows(sieve, "SELECT COUNT(*) FROM " + from), from);
      }
      assertContains(sent.take().toString(), ID);
      assertEquals(
          List.of(1), column(sieve, "SELECT id FROM a.t WHERE u = ?", UUID.fromString(ID)));
      assertEquals(List.of(1), column(sieve, "SELECT id FROM a.t WHERE u = ?", ID));
      assertEquals(List.of(ID), Jdbc.rows(sieve, "SELECT u FROM a.t"));
      SQLException error =
          assertThrows(
              SQLException.class,
              () -> Jdbc.rows(sieve, "SELECT x.id FROM a.t x JOIN b.t y ON x.j = y.j"));
      assertContains(error.getMessage(), "Cannot compare");

      update(sieve, "INSERT INTO a.t (id, u, z) SELECT 2, u, z FROM b.t");
      update(sieve, "INSERT INTO a.t (id, u) VALUES (3, '" + ID + "')");
      assertEquals(
          List.of("3|1|1"), a.rows("SELECT COUNT(u), COUNT(DISTINCT u), COUNT(DISTINCT z) FROM t"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "SQLITE; INTEGER; 1700000000000",
        "SQLITE; VARCHAR(2); 'longer'",
        "SQLITE; BLOB; X'00ff'",
        "DUCKDB; VARCHAR; 'text'",
        "DUCKDB; DECIMAL(30, 10); 12345678901234567890.0123456789",
        "DUCKDB; UBIGINT; 18446744073709551615",
        "DUCKDB; REAL; CAST(0.1 AS REAL)",
        "DUCKDB; TIMESTAMP_NS; CAST('2024-01-01 00:00:00.123456' AS TIMESTAMP)",
        "POSTGRESQL; NUMERIC; 1.23456789",
        "POSTGRESQL; TEXT; 'text'",
        "POSTGRESQL; BYTEA; DECODE('00ff', 'hex')",
        "POSTGRESQL; CHAR(5); 'ab'",
        "MARIADB; TEXT; 'text'",
        "MARIADB; BLOB; X'00ff'",
        "MARIADB; INT UNSIGNED; 4294967295",
        "MARIADB; BIGINT UNSIGNED; 18446744073709551615",
        "MYSQL; BIGINT UNSIGNED; 18446744073709551615",
        "MYSQL; ENUM('a', 'bbb'); 'a'",
        "MYSQL; YEAR; 2024"
      })
  void aValueThatItsDriversTypeDoesNotHoldIsCopiedWhole(Engine engine, String type, String value)
      throws SQLException {
    assumeTrue(Engine.available().contains(engine));
    String table = "CREATE TABLE t (v " + type + ")";
    try (ScratchDatabase a = engine.create().run(table);
        ScratchDatabase b = engine.create().run(table, "INSERT INTO t VALUES (" + value + ")");
        Connection sieve = ScratchDatabase.sieve("", a, b)) {
      update(sieve, "INSERT INTO a.t SELECT v FROM b.t");
      assertEquals(
          List.of("1"), Jdbc.rows(sieve, "SELECT COUNT(*) FROM a.t x JOIN b.t y ON x.v = y.v"));
      boolean literal = !value.matches("[A-Z]{2}.*");
      if (literal) {
        update(sieve, "INSERT INTO a.t VALUES (" + value + ")");
        update(sieve, "UPDATE a.t SET v = " + value);
        if (value.startsWith("'") && !type.startsWith("CHAR")) {
          assertEquals(
              List.of(value.replace("'", "") + "!"),
              Jdbc.rows(sieve, "SELECT DISTINCT v || '!' FROM a.t"));
        }
      }
      assertEquals(
          List.of(literal ? "2" : "1"), a.rows("SELECT COUNT(*) FROM t WHERE v = " + value));
    }
  }

  @Test
  void sqlitesLooseValuesAreReadOrRefused() throws SQLException {
    try (ScratchDatabase a =
            Engine.SQLITE
                .create()
                .run(
                    "CREATE TABLE t (id INTEGER, k INTEGER)",
                    "INSERT INTO t VALUES (1, NULL), (2, 5), (3, 'five')");
        Connection sieve = ScratchDatabase.sieve("", a)) {
      assertEquals(
          List.of("null|null|null|0"),
          Jdbc.rows(sieve, "SELECT SUM(k), MAX(k), AVG(k), COUNT(k) FROM a.t WHERE id < 2"));
      assertContains(
          assertThrows(SQLException.class, () -> Jdbc.rows(sieve, "SELECT k FROM a.t"))
              .getMessage(),
          "'five'");
      assertContains(
          assertThrows(
                  SQLException.class,
                  () ->
                      Jdbc.rows(
                          sieve, "SELECT (SELECT id FROM a.t y WHERE y.id > x.id) FROM a.t x"))
              .getMessage(),
          "more than one row");
    }
  }

  static void addNumbers(Connection sieve, int count) throws SQLException {
    add(
        sieve,
        "NUMBERS",
        HeapTable.of(
            "K INTEGER",
            IntStream.rangeClosed(1, count)
                .<@Nullable Object[]>mapToObj(k -> new Object[] {k})
                .toList()));
  }

  static void add(Connection sieve, String name, HeapTable table) throws SQLException {
    sieve.unwrap(CalciteConnection.class).getRootSchema().add(name, table);
  }

  static int update(Connection sieve, String sql, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = prepare(sieve, sql, parameters)) {
      return statement.executeUpdate();
    }
  }

  static List<Object> column(Connection sieve, String sql, @Nullable Object... parameters)
      throws SQLException {
    List<Object> values = new ArrayList<>();
    try (PreparedStatement statement = prepare(sieve, sql, parameters);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        values.add(rows.getObject(1));
      }
    }
    return values;
  }

  private static PreparedStatement prepare(
      Connection sieve, String sql, @Nullable Object[] parameters) throws SQLException {
    PreparedStatement statement = sieve.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }
}
