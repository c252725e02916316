package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.google.common.base.Throwables;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs random nested sub-queries on Sieve and on the naive evaluator. {@code
 * -Drandom.queries=50000} makes the run long, and {@code -Drandom.first=N} starts it at another
 * query's seed.
 */
class RandomQueryTest {
  private static final int QUERIES_PER_DATABASE = 10;
  private static final List<Storage> STORAGES = List.of(Storage.values());

  @Test
  void answersAsTheNaiveEvaluatorDoes() throws SQLException {
    long first = Long.getLong("random.first", 0);
    List<String> failures = new ArrayList<>();
    for (long seed = first; seed < first + Long.getLong("random.queries", 300); seed++) {
      String failure = check(seed);
      if (failure != null) {
        failures.add(failure);
      }
    }
    assertEquals("", String.join("\n", failures));
  }

  /** Each of these seeds steps around a fault of Calcite's that only a long run reaches. */
  @ParameterizedTest
  @ValueSource(longs = {56_665, 59_365, 71_890, 77_356, 80_461, 81_948, 82_519, 92_124, 99_078})
  void answersTheRareShapes(long seed) throws SQLException {
    assertNull(check(seed));
  }

  /** Returns what went wrong with the query of a seed, if anything. */
  static @Nullable String check(long seed) throws SQLException {
    long database = seed / QUERIES_PER_DATABASE;
    List<SmallTable> tables = SmallTable.generate(new Dice(~database));
    Storage storage = STORAGES.get((int) (database % STORAGES.size()));
    Query query = new Queries(new Dice(seed), tables).statement();
    String expected = sorted(query.rows(Row.EMPTY));
    String actual;
    try (Connection connection = storage.open(tables)) {
      actual = sorted(run(connection, query.sql()));
    } catch (SQLException | RuntimeException | AssertionError e) {
      actual = Throwables.getStackTraceAsString(Throwables.getRootCause(e));
    }
    return actual.equals(expected)
        ? null
        : "seed %d on %s: %s%n  tables %s%n  expected %s%n  actual %s"
            .formatted(seed, storage, query.sql(), tables, expected, actual);
  }

  private static List<List<@Nullable Integer>> run(Connection connection, String sql)
      throws SQLException {
    List<List<@Nullable Integer>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        List<@Nullable Integer> row = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          row.add(number(results.getObject(i)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static @Nullable Integer number(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return Logic.of(truth);
    }
    return value == null ? null : new BigDecimal(value.toString()).intValueExact();
  }

  private static String sorted(List<List<@Nullable Integer>> rows) {
    return rows.stream().map(Object::toString).sorted().toList().toString();
  }
}
