package dev.sieve.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlOperator;
import org.junit.jupiter.api.Test;

/**
 * Sieve's answer for each operator, in each place, on rows and on Arrow, must be stock's, unless
 * {@code sweep/differences.txt} gives the reason. The short run takes some operators, and one place
 * for each. {@code -Dsweep=REGEX} takes all places for the operators whose names match, and {@code
 * -Dseed=N} picks other arguments.
 */
class OperatorSweepTest {
  private static final int SHORT_RUN = 16;
  private static final int ROWS = 12;

  @Test
  void answersAsStockDoes() throws SQLException, IOException {
    String wanted = System.getProperty("sweep");
    long seed = Long.getLong("seed", 0);
    List<SqlOperator> operators = new ArrayList<>(CallGenerator.operators());
    if (wanted == null) {
      Collections.shuffle(operators, new Random(seed));
      operators = operators.subList(0, SHORT_RUN);
    } else {
      operators.removeIf(operator -> !operator.getName().matches(wanted));
    }
    HeapTable rows = SweptTable.of(ROWS);
    List<Pattern> excused = differences();
    List<String> faults = new ArrayList<>();
    List<String> missed = new ArrayList<>();
    int compared = 0;
    try (Connection stock = SweptTable.connect("calcite", rows);
        Connection onRows = SweptTable.connect("sieve", rows);
        Connection onArrow =
            SweptTable.connect("sieve", ArrowTables.DEFAULT.withBatchRows(5).inMemory(rows))) {
      for (SqlOperator operator : operators) {
        SweptCall call = new CallGenerator(stock).find(operator, seed);
        if (call == null) {
          missed.add(operator.getName());
          continue;
        }
        List<String> statements = call.statements();
        for (String sql :
            wanted == null ? List.of(statements.get(compared % statements.size())) : statements) {
          String expected = answer(stock, sql);
          if (expected.startsWith("fails")) {
            continue;
          }
          compared++;
          for (Connection sieve : List.of(onRows, onArrow)) {
            String actual = answer(sieve, sql);
            Predicate<Pattern> excuses =
                p ->
                    actual.startsWith("fails")
                        ? p.matcher(actual).lookingAt()
                        : p.matcher(sql).find();
            if (!actual.equals(expected) && excused.stream().noneMatch(excuses)) {
              faults.add(
                  "%s%n  stock: %s%n  %s: %s"
                      .formatted(sql, expected, sieve == onRows ? "rows " : "Arrow", actual));
              break;
            }
          }
        }
      }
    }
    if (wanted != null) {
      System.out.printf(
          "%d statements of %d operators. No call of %s%n",
          compared, operators.size() - missed.size(), missed);
      faults.forEach(System.out::println);
    }
    assertTrue(missed.size() <= operators.size() / 2, () -> "No call of " + missed);
    assertEquals(0, faults.size(), () -> faults.get(0));
  }

  private static String answer(Connection connection, String sql) {
    try {
      return (sql.contains(" LIMIT ")
              ? Jdbc.rowsInOrder(connection, sql)
              : Jdbc.rows(connection, sql))
          .toString();
    } catch (SQLException | RuntimeException | AssertionError | LinkageError e) {
      return "fails with "
          + Throwables.getRootCause(e).toString().lines().findFirst().orElseThrow();
    }
  }

  private static List<Pattern> differences() throws IOException {
    return Resources.readLines(Resources.getResource("sweep/differences.txt"), UTF_8).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(Pattern::compile)
        .toList();
  }
}
