package dev.sieve.grouping;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.NodeFigures;
import dev.sieve.profile.QueryProfile;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AggregateFunctionImpl;
import org.apache.calcite.schema.impl.ViewTable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which operator runs a grouping, a set operation or a sort, and the cases at their edges. */
class GroupingTest {
  private static final String LARGE = "(VALUES (1, 2000000000), (1, 2000000000), (2, 1)) v (k, x)";

  /** Row {@code i} has the key {@code i / 2}, and a name of its own. */
  private static final HeapTable TABLE =
      HeapTable.of(
          "ID INTEGER, K INTEGER, NAME VARCHAR",
          IntStream.range(0, 20_000)
              .<@Nullable Object[]>mapToObj(i -> new Object[] {i, i / 2, "name number " + i})
              .toList());

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      SELECT k, AVG(id), COUNT(DISTINCT name) FROM t GROUP BY CUBE (k, name) # SieveAggregate
      SELECT k, LISTAGG(name), MAX(ARRAY[id]) FROM t GROUP BY k              # SieveAggregate
      SELECT DISTINCT k FROM t                                               # SieveAggregate
      SELECT k FROM t UNION SELECT id FROM t                                 # SieveUnion(all=[false])
      SELECT SUM(k) FROM (SELECT k FROM t UNION ALL SELECT id FROM t)        # SieveUnion(all=[true])
      SELECT k FROM t INTERSECT ALL SELECT id FROM t                         # SieveIntersect(all=[true])
      SELECT k FROM t EXCEPT SELECT id FROM t                                # SieveMinus(all=[false])
      SELECT k FROM t ORDER BY name                                          # SieveSort(
      SELECT name FROM t ORDER BY k DESC LIMIT 3                             # SieveSort(
      """)
  void runsOnBatchesUnlessTurnedOff(String sql, String node) throws SQLException {
    try (Connection on = Setup.ROWS.open(TABLE);
        Connection off = Setup.CALCITES_OPERATORS.open(TABLE)) {
      String plan = text(on, "EXPLAIN PLAN FOR " + sql);
      assertContains(plan, node);
      assertEquals(plan.indexOf("Aggregate("), plan.lastIndexOf("Aggregate("), plan);
      assertFalse(text(off, "EXPLAIN PLAN FOR " + sql).contains(node));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      SELECT COUNT(*) FROM t GROUP BY MAP['a', k]                  # Sieve does not hash keys of type
      SELECT MAP['a', k] FROM t UNION SELECT MAP['a', id] FROM t   # Sieve does not hash keys of type
      SELECT k FROM t UNION ALL SELECT id FROM t                   # EnumerableUnion
      """)
  void leavesTheRestToCalcite(String sql, String shown) throws SQLException {
    try (Connection connection = Setup.ROWS.open(TABLE)) {
      assertContains(text(connection, "EXPLAIN ANALYZE " + sql), shown);
    }
  }

  @Test
  void anOrderWithinAGroupPlacesNullsAsTheConnectionDoes() throws SQLException {
    try (Connection connection = Setup.connect("fun=postgresql;defaultNullCollation=LOW", TABLE)) {
      assertEquals(
          List.of("b,a|a,b|a,b"),
          Jdbc.rows(
              connection,
              "SELECT LISTAGG(s) WITHIN GROUP (ORDER BY n), STRING_AGG(s ORDER BY n DESC),"
                  + " STRING_AGG(s ORDER BY n NULLS LAST) FROM (VALUES ('a', 1), ('b', NULL)) v (s, n)"));
    }
  }

  @Test
  void aHostsFunctionTakesTheNameOfOneOfSieves() throws SQLException {
    try (Connection connection = Setup.ROWS.open(TABLE)) {
      SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
      for (String name : List.of("MEDIAN", "CORR")) {
        root.add(
            name, requireNonNull(AggregateFunctionImpl.create(FunctionPropertyTest.Digest.class)));
      }
      assertEquals(
          List.of("33|33"),
          Jdbc.rows(connection, "SELECT MEDIAN(id), corr(id) FROM t WHERE id = 2"));
    }
  }

  @Test
  void aViewDoesNotCutAPercentile() throws SQLException {
    try (Connection connection = Setup.ROWS.open(TABLE)) {
      SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
      String view =
          "SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY %s) AS p FROM t WHERE id < 2";
      root.add("CUT", ViewTable.viewMacro(root, view.formatted("id"), List.of(), null, false));
      root.add(
          "WHOLE",
          ViewTable.viewMacro(root, view.formatted("CAST(id AS DOUBLE)"), List.of(), null, false));
      assertEquals(List.of("0.5"), Jdbc.rows(connection, "SELECT p FROM whole"));
      SQLException e =
          assertThrows(SQLException.class, () -> Jdbc.rows(connection, "SELECT p FROM cut"));
      assertContains(Throwables.getRootCause(e).getMessage(), "CAST(... AS DOUBLE)");
    }
  }

  /** Without joins, the plan goes through Calcite's planner. */
  @ParameterizedTest
  @ValueSource(strings = {"", "sieve.aggregates=false", "sieve.joins=false"})
  void nothingOverflowsOnTheWay(String properties) throws SQLException {
    try (Connection connection = Setup.connect(properties, TABLE)) {
      assertEquals(
          List.of("1|2000000000|0|2000000000|2000000000,2000000000", "2|1|null|1|1"),
          Jdbc.rows(
              connection,
              "SELECT k, AVG(x), VAR_SAMP(x), SUM(DISTINCT x), LISTAGG(x) FROM "
                  + LARGE
                  + " GROUP BY k"));
      assertEquals(
          List.of("1333333333|1154700537|1000000000|-444444444"),
          Jdbc.rows(
              connection,
              "SELECT AVG(x), STDDEV_SAMP(x), AVG(x) WITHIN DISTINCT (k), COVAR_POP(x, k) FROM "
                  + LARGE));
      assertEquals(
          List.of("1333333333|2|0", "1333333333|2|0", "1333333333|2|null"),
          Jdbc.rows(
              connection,
              "SELECT AVG(x) OVER (), COUNT(DISTINCT x) OVER (), VAR_SAMP(x) OVER (PARTITION BY k) FROM "
                  + LARGE));

      for (String sum : List.of("SUM(x)", "SUM(x) OVER ()", "SUM(x), LISTAGG(x)")) {
        SQLException e =
            assertThrows(
                SQLException.class,
                () -> Jdbc.rows(connection, "SELECT " + sum + " FROM " + LARGE));
        assertEquals("22003", e.getSQLState());
        assertContains(e.getMessage(), "4000000001", "CAST(... AS BIGINT)");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      SELECT k, SUM(x) FROM %s GROUP BY k HAVING COUNT(*) = 1 # 2|1
      SELECT SUM(CAST(x AS INTEGER UNSIGNED)), AVG(CAST(x AS BIGINT UNSIGNED)) FROM %s # 4000000001|1333333333
      SELECT k, COUNT(DISTINCT x), GROUPING(k) FROM %s WHERE FALSE GROUP BY CUBE (k) # null|0|1
      SELECT k, COUNT(*), CARDINALITY(COLLECT(x)) > 0 IS TRUE, GROUPING(k) FROM %s WHERE RAND() > 2 GROUP BY ROLLUP (k) # null|0|false|1
      SELECT k, COUNT(*), CARDINALITY(COLLECT(x)) FROM %s WHERE k = 2 GROUP BY ROLLUP (k) # 2|1|1 null|1|1
      SELECT k, LISTAGG(x), COUNT(DISTINCT x), GROUPING(k) FROM %s WHERE RAND() > 2 GROUP BY ROLLUP (k) # null|null|0|1
      SELECT MIN(NULL), SUM(NULL), COUNT(NULL) FROM %s # null|null|0
      SELECT SUM(d), VAR_POP(d), MAX(d) FROM (SELECT CAST(CASE k WHEN 1 THEN '1' ELSE 'Infinity' END AS DOUBLE) AS d FROM %s) # Infinity|NaN|Infinity
      SELECT k FROM %s ORDER BY CAST(CASE k WHEN 1 THEN '-0.0' ELSE '0.0' END AS DOUBLE), x LIMIT 1 # 2
      SELECT k FROM %s ORDER BY x LIMIT 99999999999 OFFSET 2 # 1
      """)
  void answersAtTheEdges(String sql, String rows) throws SQLException {
    try (Connection connection = Setup.ROWS.open(TABLE)) {
      assertEquals(Splitter.on(' ').splitToList(rows), Jdbc.rows(connection, sql.formatted(LARGE)));
    }
  }

  @Test
  void decimalsOfOneColumnMayDifferInScale() throws SQLException {
    List<@Nullable Object[]> rows =
        Stream.of("1.5", "1.50", "2", "-0.25", "1E+1")
            .<@Nullable Object[]>map(text -> new Object[] {new BigDecimal(text)})
            .toList();
    for (String properties : List.of("", "sieve.batchSize=1")) {
      try (Connection connection =
          Setup.connect(properties, HeapTable.of("D DECIMAL(7,2)", rows))) {
        assertEquals(
            List.of("14.75|2.95|4|-0.25|true|13.01"),
            Jdbc.rows(
                connection,
                "SELECT SUM(d), AVG(d), COUNT(DISTINCT d), MIN(d), MAX(d) = 10, VAR_POP(d) FROM t"));
      }
    }
  }

  /**
   * Short strings are remembered apart from the table, and these differ around each of its word's
   * ends.
   */
  @Test
  void manyStringsOfAnyLengthComeAgain() throws SQLException {
    List<@Nullable Object[]> rows =
        IntStream.range(0, 30_000)
            .map(i -> i % 3_000)
            .<@Nullable Object[]>mapToObj(
                i -> new Object[] {i == 7 ? null : "-".repeat(i % 25) + i / 25})
            .toList();
    try (Connection connection = Setup.ARROW.open(HeapTable.of("S VARCHAR NULL", rows))) {
      assertEquals(
          List.of("10|3000"),
          Jdbc.rows(
              connection,
              "SELECT n, COUNT(*) FROM (SELECT COUNT(*) AS n FROM t GROUP BY s) GROUP BY n"));
    }
  }

  @Test
  void aJavaTablesDatesCombineWithLiterals() throws SQLException {
    List<@Nullable Object[]> rows =
        Stream.of("2020-01-01", "2021-01-01")
            .<@Nullable Object[]>map(day -> new Object[] {java.sql.Date.valueOf(day)})
            .toList();
    HeapTable dates =
        HeapTable.of(
            types -> types.builder().add("D", types.createJavaType(java.sql.Date.class)).build(),
            rows);
    try (Connection connection = Setup.ROWS.open(dates)) {
      assertEquals(
          List.of("2021-01-01"),
          Jdbc.rows(connection, "SELECT d FROM t EXCEPT SELECT DATE '2020-01-01' ORDER BY 1"));
    }
  }

  @Test
  void theTopRowsTakeParameters() throws SQLException {
    try (Connection connection = Setup.ARROW.open(TABLE);
        PreparedStatement statement =
            connection.prepareStatement("SELECT id FROM t ORDER BY k DESC LIMIT ? OFFSET ?")) {
      statement.setInt(2, 1);
      for (List<Integer> expected : List.of(List.of(19_999, 19_996), List.<Integer>of())) {
        statement.setInt(1, expected.size());
        List<Integer> ids = new ArrayList<>();
        try (ResultSet result = statement.executeQuery()) {
          while (result.next()) {
            ids.add(result.getInt(1));
          }
        }
        assertEquals(expected, ids);
      }
    }
  }

  @Test
  void theTopRowsBoundReachesTheScan() throws SQLException {
    try (Connection connection = Setup.ARROW.open(TABLE)) {
      QueryProfile profile = profile(connection, "SELECT name FROM t ORDER BY k LIMIT 3");
      assertTrue(figures(profile, "SieveSort").rowsIn() < 2_000, profile::toString);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      SELECT COUNT(*), MAX(n) FROM (SELECT name, COUNT(*) AS n FROM t GROUP BY name)   # 20000|1
      SELECT MAX(s) FROM (SELECT k, SUM(id) AS s FROM t GROUP BY k)                    # 39997
      SELECT COUNT(DISTINCT name), COUNT(DISTINCT k) FROM t                             # 20000|10000
      SELECT COUNT(*) FROM (SELECT name FROM t EXCEPT SELECT name FROM t WHERE k < 5)  # 19990
      SELECT id FROM t ORDER BY name DESC LIMIT 1 OFFSET 19998                         # 1
      """)
  void spillsUnderALimitAndFailsIfItMayNot(String sql, String row) throws SQLException {
    String limit = "sieve.memoryLimit=20k;sieve.batchSize=128";
    try (Connection spilling = Setup.connect(limit, TABLE);
        Connection refused = Setup.connect(limit + ";sieve.spillLimit=0", TABLE)) {
      assertEquals(List.of(row), Jdbc.rows(spilling, sql));
      assertContains(text(spilling, "EXPLAIN ANALYZE " + sql), "spilled");
      assertContains(
          assertThrows(SQLException.class, () -> Jdbc.rows(refused, sql)).getMessage(),
          "sieve.memoryLimit");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "sieve.joins=false"})
  void aNestedLoopDoesNotGroupAgainForEachRow(String properties) throws SQLException {
    try (Connection connection = Setup.connect(properties, TABLE)) {
      QueryProfile profile =
          profile(
              connection,
              "SELECT v.k FROM " + LARGE + " LEFT JOIN (SELECT MAX(id) AS m FROM t) ON x > m");
      assertEquals(20_000, figures(profile, "SieveAggregate").rowsIn(), profile::toString);
    }
  }

  /** H2's dialect has no AVG, so Calcite's adapter takes it only as a sum and a count. */
  @Test
  void anAdapterStillTakesAnAverage() throws SQLException {
    String url = "jdbc:h2:mem:grouping";
    try (Connection database = DriverManager.getConnection(url);
        Statement statement = database.createStatement();
        Connection sieve = Setup.connect("sieve.joins=false", TABLE)) {
      statement.execute("CREATE TABLE r (k, x) AS SELECT * FROM " + LARGE);
      SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
      root.add(
          "H2",
          JdbcSchema.create(root, "H2", JdbcSchema.dataSource(url, null, null, null), null, null));
      String sql = "SELECT k, AVG(x), COUNT(DISTINCT x) FROM h2.r GROUP BY ";
      assertFalse(text(sieve, "EXPLAIN PLAN FOR " + sql + "k").contains("SieveAggregate"));
      assertEquals(
          List.of("1|2000000000|1", "2|1|1", "null|1333333333|2"),
          Jdbc.rows(sieve, sql + "ROLLUP (k)"));
    }
  }

  private static QueryProfile profile(Connection connection, String sql) throws SQLException {
    List<QueryProfile> profiles = new ArrayList<>();
    connection.unwrap(SieveConnection.class).addListener(profiles::add);
    Jdbc.rows(connection, sql);
    return profiles.get(0);
  }

  private static NodeFigures figures(QueryProfile profile, String type) {
    return profile.nodes().stream()
        .filter(node -> node.type().equals(type))
        .findFirst()
        .orElseThrow()
        .figures();
  }

  private static String text(Connection connection, String sql) throws SQLException {
    return String.join("\n", Jdbc.rows(connection, sql));
  }
}
