package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SOME and ALL on rows with NULLs, NaNs and both zeros, against a comparison of every pair. */
class RowQuantifierTest {
  private static final String COLUMNS = "ID INTEGER, A DOUBLE NULL, B DOUBLE NULL, C DOUBLE NULL";
  private static final List<@Nullable Double> VALUES =
      Arrays.asList(null, Double.NaN, 0.0, -0.0, 1.0, 1.0, 1.0, 2.0);

  @ParameterizedTest
  @ValueSource(
      strings = {"< SOME", "<= SOME", "> SOME", ">= SOME", "< ALL", "<= ALL", "> ALL", ">= ALL"})
  void twoRowsDecideAsAllOfThemDo(String test) throws SQLException {
    Random random = new Random(test.hashCode());
    boolean all = test.endsWith("ALL");
    for (int innerSize = 0; innerSize < 8; innerSize++) {
      List<@Nullable Object[]> outer = rows(random, 200);
      List<@Nullable Object[]> inner = rows(random, innerSize);
      List<String> expected = new ArrayList<>();
      for (Object[] row : outer) {
        List<@Nullable Boolean> outcomes =
            inner.stream().map(other -> compare(test, row, other)).toList();
        expected.add(
            row[0]
                + "|"
                + (outcomes.contains(!all)
                    ? (Boolean) !all
                    : outcomes.contains(null) ? null : (Boolean) all));
      }
      try (Connection connection = DriverManager.getConnection("jdbc:sieve:")) {
        SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
        root.add("O", HeapTable.of(COLUMNS, outer));
        root.add("I", HeapTable.of(COLUMNS, inner));
        assertEquals(
            expected,
            Jdbc.rowsInOrder(
                connection,
                "SELECT id, (a, b, c) " + test + " (SELECT a, b, c FROM i) FROM o ORDER BY id"));
      }
    }
  }

  private static List<@Nullable Object[]> rows(Random random, int count) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Object[] row = {id, null, null, null};
      for (int field = 1; field < row.length; field++) {
        row[field] = VALUES.get(random.nextInt(VALUES.size()));
      }
      rows.add(row);
    }
    return rows;
  }

  private static @Nullable Boolean compare(String test, Object[] row, Object[] other) {
    for (int field = 1; field < row.length; field++) {
      if (row[field] == null || other[field] == null) {
        return null;
      }
      double a = (Double) row[field];
      double b = (Double) other[field];
      if (a != b) {
        return test.startsWith("<") ? a < b : a > b;
      }
    }
    return test.contains("=");
  }
}
