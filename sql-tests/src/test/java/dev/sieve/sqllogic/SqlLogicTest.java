package dev.sieve.sqllogic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs an evenly spread sample of each file: so many queries with a sub-query, and half as many
 * without. {@code -Dsqllogic.queries=N} changes the number.
 */
class SqlLogicTest {
  private static final int QUERIES = Integer.getInteger("sqllogic.queries", 24);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "in/10/slt_good_0", "in/100/slt_good_1", "in/1000/slt_good_0",
        "between/10/slt_good_2", "between/100/slt_good_3", "between/1000/slt_good_0"
      })
  void givesTheRecordedAnswers(String file) throws IOException, SQLException {
    LogicScript script = LogicScript.read(file);
    List<LogicScript.Check> checks = new ArrayList<>(sample(script, true, QUERIES));
    checks.addAll(sample(script, false, QUERIES / 2));
    try (Connection connection = DriverManager.getConnection("jdbc:sieve:")) {
      connection.unwrap(CalciteConnection.class).getRootSchema().add("TAB0", script.table());
      for (LogicScript.Check check : checks) {
        assertEquals(check.expected(), check.format(run(connection, check.sql())), check.sql());
      }
    }
  }

  private static List<LogicScript.Check> sample(LogicScript script, boolean subQueries, int count) {
    List<LogicScript.Check> all =
        script.checks().stream().filter(c -> c.sql().contains("(SELECT") == subQueries).toList();
    int size = Math.min(count, all.size());
    assertTrue(size > 0, "the file has no such query");
    return IntStream.range(0, size).mapToObj(i -> all.get(i * all.size() / size)).toList();
  }

  static List<String> run(Connection connection, String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        values.add(results.getString(1));
      }
    }
    return values;
  }
}
