package dev.sieve.expression;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds each kernel against Calcite's generated code, row by row: the value with its class and its
 * scale, or the error. {@code -Drounds=n} and {@code -Dseed=n} try more.
 */
class KernelPropertyTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 3);

  /** Boxed rows that are all at hand, so that kernels take them. */
  private static final String SORTED = "(select * from boxed order by id limit 99)";

  /** RAND keeps the whole projection from kernels, which would run its first rows. */
  private static final String GENERATED = ", rand() from boxed";

  private static final String ERROR = "error: ";

  private final Random random = new Random(Long.getLong("seed", 12));
  private final List<String> faults = new ArrayList<>();
  private int compared;

  @ParameterizedTest
  @ValueSource(strings = {"", "conformance=SQL_SERVER_2008"})
  void kernelsGiveCalcitesResults(String properties) throws SQLException {
    boolean checked = !properties.isEmpty();
    int tried = 0;
    try (Connection connection = connect(properties)) {
      assertTrue(isGenerated(connection, GENERATED));
      assertFalse(
          isGenerated(connection, " from " + SORTED) || isGenerated(connection, " from flat"));
      ExpressionTemplates templates = new ExpressionTemplates(random);
      for (int round = 0; round < ROUNDS; round++) {
        int depth = round % 3 == 2 ? 2 : 0;
        for (Map.Entry<String, List<String>> kind : ExpressionTemplates.TEMPLATES.entrySet()) {
          for (String template : kind.getValue()) {
            if (!checked || template.matches(".*[-+*/].*\\$[ni]")) {
              tried++;
              check(connection, templates.fill(template, depth), depth == 0);
            }
          }
        }
      }
    }
    faults.forEach(System.out::println);
    assertEquals(List.of(), faults);
    assertTrue(compared > 0.8 * tried, compared + " of " + tried + " are valid");
  }

  private void check(Connection connection, String expression, boolean simple) {
    String select = "select id, " + expression + " from ";
    List<String> expected;
    try {
      expected = outcomes(connection, "select id, " + expression + GENERATED + " where id >= ?");
    } catch (SQLException | AssertionError invalid) {
      return;
    }
    compared++;
    // A guard may spare a row an error, and of two errors either may come first.
    // Calcite's code fails on a constant as its class loads, with another error.
    boolean guards =
        !simple
            || expression.matches(".*( and | or |between).*")
            || expected.toString().contains("Initializer");
    for (String table : List.of("flat", random.nextBoolean() ? "encoded" : SORTED)) {
      try {
        List<String> actual = outcomes(connection, select + table + " where id >= ?");
        for (int id = 0; id < expected.size(); id++) {
          if (!actual.get(id).equals(expected.get(id))
              && !(guards && expected.get(id).startsWith(ERROR))) {
            faults.add(
                "%s in %s, row %d: %s, not %s"
                    .formatted(expression, table, id, actual.get(id), expected.get(id)));
            return;
          }
        }
      } catch (SQLException e) {
        faults.add(expression + ": " + Throwables.getRootCause(e));
      }
    }
  }

  /** After an error it starts again at the next row. */
  private static List<String> outcomes(Connection connection, String sql) throws SQLException {
    List<String> outcomes = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      while (outcomes.size() < Samples.ROWS) {
        statement.setInt(1, outcomes.size());
        try (ResultSet result = statement.executeQuery()) {
          while (result.next()) {
            Object value = result.getObject(2);
            outcomes.add(value == null ? "NULL" : value.getClass().getSimpleName() + " " + value);
          }
          assertEquals(Samples.ROWS, outcomes.size());
        } catch (SQLException | RuntimeException | LinkageError e) {
          // Which of its MODs Calcite calls, and so its wording, differs from one JVM to the next.
          outcomes.add(
              (ERROR + Throwables.getRootCause(e))
                  .replace("Division by zero", "/ by zero")
                  .replace("Division undefined", "/ by zero"));
        }
      }
    }
    return outcomes;
  }

  private static boolean isGenerated(Connection connection, String rest) throws SQLException {
    return EvaluationTest.code(connection, "select id, m1 * m2" + rest + " where id >= ?")
        .contains("multiply");
  }

  private Connection connect(String properties) throws SQLException {
    Connection connection =
        DriverManager.getConnection("jdbc:sieve:timeZone=UTC;fun=standard,oracle;" + properties);
    SchemaPlus schema = connection.unwrap(CalciteConnection.class).getRootSchema();
    HeapTable rows = Samples.table(random);
    schema.add("BOXED", rows);
    schema.add("FLAT", ArrowTables.DEFAULT.withBatchRows(8).inMemory(rows));
    schema.add("ENCODED", ArrowTables.DEFAULT.withBatchRows(8).withDictionaries().inMemory(rows));
    return connection;
  }
}
