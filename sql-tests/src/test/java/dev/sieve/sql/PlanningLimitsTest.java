package dev.sieve.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A long statement runs, and one that cannot is refused in a line. */
class PlanningLimitsTest {
  static List<Arguments> longStatements() {
    return List.of(
        arguments("sum", "SELECT " + list(1000, " + ", i -> "n") + " FROM t", "3000 4000 null"),
        arguments(
            "sum that starts wide",
            "SELECT b - " + list(300, " - ", i -> "id * 1000000000") + " FROM t WHERE id = 2",
            "-599999999993"),
        arguments(
            "sum of aggregates",
            "SELECT 0.5" + list(300, "", i -> (i % 3 == 0 ? " - " : " + ") + "SUM(n)") + " FROM t",
            "700.5"),
        arguments(
            "text",
            "SELECT CHAR_LENGTH(" + list(1000, " || ", i -> "s") + ") FROM t",
            "0 1000 3000"),
        arguments(
            "union",
            "SELECT SUM(x) FROM (" + list(300, " UNION ALL ", i -> "SELECT " + i + " AS x") + ")",
            "44850"),
        arguments(
            "values",
            "SELECT SUM(a), MAX(b), COUNT(c), MIN(d) FROM (VALUES "
                + list(
                    5000,
                    ", ",
                    i ->
                        "(%d, 'x%04d', %s, -1.5)"
                            .formatted(i, i, i % 2 == 0 ? "NULL" : "DATE '2020-01-01'"))
                + ") AS v(a, b, c, d)",
            "12497500,x4999,2500,-1.5"),
        arguments(
            "full joins",
            "SELECT id FROM t" + list(60, "", i -> " FULL JOIN t AS t" + i + " USING (id)"),
            "1 2 3"),
        arguments(
            "coalesce",
            "SELECT " + "COALESCE(".repeat(40) + "n" + ", id)".repeat(40) + " FROM t",
            "3 3 4"),
        arguments(
            "values of expressions",
            "SELECT SUM(a), MAX(d) FROM (VALUES "
                + list(
                    1500,
                    ", ",
                    i ->
                        "(CAST('%d' AS INT) + 1, CAST('%d-01-01' AS DATE) > DATE '2020-01-01')"
                            .formatted(i, 1000 + i))
                + ") AS v(a, d)",
            "1125750,true"),
        arguments(
            "filters between projections",
            "WITH w0 AS (SELECT n FROM t)"
                + list(
                    60,
                    "",
                    i ->
                        ", w%d AS (SELECT n + 1 AS n FROM w%d WHERE n > %d)"
                            .formatted(i + 1, i, i == 50 ? 53 : i))
                + " SELECT n FROM w60",
            "64"),
        arguments("with", doubling(4), "1 2 3"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("longStatements")
  void runs(String name, String sql, String rows) throws SQLException {
    try (Connection connection = Rows.connect("")) {
      assertEquals(rows, Rows.of(connection, sql));
    }
  }

  static List<Arguments> refusedStatements() {
    return List.of(
        arguments("the limit is 2,000 more queries", doubling(50)),
        arguments(
            "100,000 more terms",
            "SELECT " + "NULLIF(".repeat(40) + "n" + ", 1)".repeat(40) + " FROM t"),
        arguments(
            "the limit is 4,096",
            "SELECT 1 FROM t GROUP BY CUBE (" + list(24, ", ", i -> "id + " + i) + ")"),
        arguments(
            "the limit is 4,096",
            "SELECT 1 FROM t GROUP BY " + list(13, ", ", i -> "ROLLUP (id + " + i + ")")),
        arguments(
            "nested too deeply", "SELECT " + "ABS(".repeat(50_000) + "1" + ")".repeat(50_000)),
        arguments("no function jsonType", "SELECT JSON_TYPE(ARRAY[id]) FROM t"),
        arguments("$SESSION", "SELECT COUNT(*) FROM t GROUP BY SESSION(ts, INTERVAL '1' HOUR)"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusedStatements")
  void isRefusedInALine(String cause, String sql) throws SQLException {
    try (Connection connection = Rows.connect("");
        Statement statement = connection.createStatement()) {
      SQLException error = assertThrows(SQLException.class, () -> statement.executeQuery(sql));
      String message = String.valueOf(error.getMessage()).replace(sql, "");
      assertTrue(message.contains(cause) && message.length() < 300, message);
    }
  }

  /**
   * A join's key is made from the one before it, and not from the columns of all earlier tables.
   */
  @Test
  void theKeysOfFullJoinsGrowLinearly() throws SQLException {
    String sql =
        "EXPLAIN PLAN FOR SELECT COUNT(*) FROM t"
            + list(30, "", i -> " FULL JOIN t AS t" + i + " USING (id)");
    try (Connection connection = Rows.connect("")) {
      String plan = Rows.of(connection, sql);
      assertTrue(Splitter.on("IS NOT NULL").splitToList(plan).size() <= 31, plan);
    }
  }

  @Test
  void aTableThatCannotBeReadIsNamedInALine() throws SQLException {
    try (Connection connection = Rows.connect("")) {
      Table unreadable =
          new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
              return types.builder().add("X", SqlTypeName.INTEGER).build();
            }
          };
      connection.unwrap(CalciteConnection.class).getRootSchema().add("U", unreadable);
      SQLException error =
          assertThrows(
              SQLException.class, () -> Rows.of(connection, "SELECT x FROM u JOIN t ON x = n"));
      assertEquals(
          "There is no way to run the statement's TableScan: table=[[U]]",
          Throwables.getRootCause(error).getMessage());
    }
  }

  /** The table cancels the statement as the validator asks for its columns. */
  @Test
  void aCancelStopsValidation() throws SQLException {
    AtomicBoolean converted = new AtomicBoolean();
    Consumer<Object> note = plan -> converted.set(true);
    Hook.Closeable hook = Hook.CONVERTED.addThread(note);
    try (hook;
        Connection connection = Rows.connect("");
        Statement statement = connection.createStatement()) {
      HeapTable cancelling =
          HeapTable.of(
              types -> {
                cancel(statement);
                return types.builder().add("X", SqlTypeName.INTEGER).build();
              },
              List.of());
      connection.unwrap(CalciteConnection.class).getRootSchema().add("U", cancelling);
      SQLException error =
          assertThrows(SQLException.class, () -> statement.executeQuery("SELECT x + 1 FROM u"));
      assertEquals("57014", error.getSQLState());
      assertEquals(false, converted.get());
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** WITH tables, each of which uses the one before it twice. */
  private static String doubling(int tables) {
    return "WITH w0 AS (SELECT id FROM t)"
        + list(
            tables,
            "",
            i -> ", w%d AS (SELECT id FROM w%d a JOIN w%2$d b USING (id))".formatted(i + 1, i))
        + " SELECT id FROM w"
        + tables;
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }
}
