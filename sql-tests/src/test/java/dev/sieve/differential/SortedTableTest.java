package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Comparators;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sort is left out where a table's order gives the wanted one, and nowhere else. */
class SortedTableTest {
  private static final String COLUMNS = "A INTEGER NULL, B INTEGER";
  private static final RelCollation NULLS_FIRST_THEN_B =
      RelCollations.of(
          new RelFieldCollation(
              0, RelFieldCollation.Direction.ASCENDING, RelFieldCollation.NullDirection.FIRST),
          new RelFieldCollation(1));

  private static final RelCollation A_THEN_B = RelCollations.of(ImmutableIntList.of(0, 1));

  private static Connection connect(String url, RelCollation order) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int i = 0; i < 2_000; i++) {
      boolean isNull = order.equals(A_THEN_B) ? i >= 1_960 : i < 40;
      rows.add(new Object[] {isNull ? null : i / 40, i % 40});
    }
    HeapTable table =
        HeapTable.of(COLUMNS, rows)
            .withStatistic(Statistics.of(rows.size(), List.of(), List.of(order)));
    Connection connection = DriverManager.getConnection(url);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    root.add("T", table);
    root.add("PROJECTING", new ProjectingTable(table));
    root.add("PLAIN", HeapTable.of(COLUMNS, rows));
    return connection;
  }

  /** Each case fails once Calcite is mended. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT CAST(b AS BIGINT) FROM t ORDER BY 1",
        "SELECT -b FROM t ORDER BY 1 DESC",
        "SELECT CAST(a AS BIGINT) FROM t ORDER BY 1"
      })
  void rowsComeInTheOrderThatWasAskedFor(String sql) throws SQLException {

    try (Connection sorted = connect("jdbc:sieve:", NULLS_FIRST_THEN_B);
        Connection stock = connect("jdbc:calcite:", NULLS_FIRST_THEN_B)) {
      Comparator<String> numbers =
          Comparator.comparing(text -> text.equals("null") ? Long.MAX_VALUE : Long.parseLong(text));
      Comparator<String> order = sql.endsWith("DESC") ? numbers.reversed() : numbers;
      List<String> rows = Jdbc.rowsInOrder(sorted, sql);
      assertEquals(2_000, rows.size());
      assertTrue(Comparators.isInOrder(rows, order));
      assertFalse(Comparators.isInOrder(Jdbc.rowsInOrder(stock, sql), order));
    }
  }

  /** Calcite derives a false order in these, or pushes a limit too far. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT q.a FROM t p LEFT JOIN (SELECT a FROM t WHERE a <> 3 AND b = 0) q ON p.a = q.a ORDER BY 1",
        "SELECT COUNT(r.a) FROM t p LEFT JOIN (SELECT a FROM t WHERE a <> 3 AND b = 0) q ON p.a = q.a LEFT JOIN t r ON q.a = r.a",
        "SELECT b FROM projecting WHERE a < 3 ORDER BY b",
        "SELECT x FROM (SELECT -b AS x FROM projecting WHERE b = 2) ORDER BY x",
        "SELECT a FROM (SELECT * FROM projecting UNION ALL SELECT * FROM t) ORDER BY a",
        "SELECT a FROM projecting UNION SELECT a FROM t ORDER BY a LIMIT 3"
      })
  void answersAsOnATableWithoutAnOrder(String sql) throws SQLException {
    try (Connection sieve = connect("jdbc:sieve:", A_THEN_B)) {
      assertEquals(
          Jdbc.rowsInOrder(sieve, sql.replaceAll("\\b(t|projecting)\\b", "plain")),
          Jdbc.rowsInOrder(sieve, sql));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT CAST(a AS BIGINT) FROM t ORDER BY 1",
        "SELECT b, a FROM projecting WHERE b > 3 ORDER BY a, b LIMIT 5",
        "SELECT p.a FROM t p JOIN t q ON p.a = q.a AND p.b = q.b ORDER BY q.a",
        "SELECT a FROM t WHERE b IN (SELECT a FROM plain) ORDER BY a",
        "SELECT a FROM t WHERE b = 1 UNION SELECT a FROM projecting ORDER BY a LIMIT 5",
        "SELECT a FROM t WHERE b = 1 UNION ALL SELECT a FROM t ORDER BY a LIMIT 5"
      })
  void needsNoSort(String sql) throws SQLException {
    try (Connection connection = connect("jdbc:sieve:", A_THEN_B)) {
      String plan = Jdbc.rows(connection, "EXPLAIN PLAN FOR " + sql).toString();
      assertFalse(plan.contains("Sort"), plan);
    }
  }
}
