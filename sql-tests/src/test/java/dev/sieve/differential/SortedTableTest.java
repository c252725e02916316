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
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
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

  private static Connection connect(String url, RelCollation order) throws SQLException {

    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int i = 0; i < 2_000; i++) {
      rows.add(new Object[] {i < 40 ? null : i / 40, i % 40});
    }
    Connection connection = DriverManager.getConnection(url);
    connection
        .unwrap(CalciteConnection.class)
        .getRootSchema()
        .add(
            "T",
            HeapTable.of(COLUMNS, rows)
                .withStatistic(Statistics.of(rows.size(), List.of(), List.of(order))));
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

  @Test
  void aFunctionOfTheFirstKeyNeedsNoSort() throws SQLException {
    try (Connection connection =
        connect("jdbc:sieve:", RelCollations.of(ImmutableIntList.of(0, 1)))) {
      String plan =
          Jdbc.rows(connection, "EXPLAIN PLAN FOR SELECT CAST(a AS BIGINT) FROM t ORDER BY 1")
              .toString();
      assertFalse(plan.contains("Sort"), plan);
    }
  }
}
