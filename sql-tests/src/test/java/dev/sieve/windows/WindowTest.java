package dev.sieve.windows;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.adapter.enumerable.StrictWinAggImplementor;
import org.apache.calcite.adapter.enumerable.WinAggAddContext;
import org.apache.calcite.adapter.enumerable.WinAggContext;
import org.apache.calcite.adapter.enumerable.WinAggResetContext;
import org.apache.calcite.adapter.enumerable.WinAggResultContext;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableAggFunction;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AggregateFunctionImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
  private static final int ROWS = 6_000;
  private static final HeapTable TABLE = table();

  /** One partition has a third of the rows, and another has the NULL keys. */
  private static HeapTable table() {
    Random random = new Random(1);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      int draw = random.nextInt(300);
      rows.add(
          new Object[] {
            id,
            draw < 100 ? "big" : draw < 105 ? null : "k" + draw,
            random.nextInt(10) == 0 ? null : random.nextInt(500),
            BigDecimal.valueOf(random.nextInt(10_000), 2)
          });
    }
    return HeapTable.of("ID INTEGER, K VARCHAR NULL, X INTEGER NULL, M DECIMAL(9,2)", rows);
  }

  private static Connection connect(String url) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    root.add("T", TABLE);
    root.add("A", ArrowTables.DEFAULT.withDictionaries().inMemory(TABLE));
    root.add("SQUARES", requireNonNull(AggregateFunctionImpl.create(Squares.class)));
    root.add("PLACE", new Place());
    return connection;
  }

  /** Each window is also written as a sub-query, for which other operators do the work. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SUM(m) OVER (PARTITION BY k ORDER BY id)                                    | SUM(p.m)          | p.id <= o.id
          MAX(m) OVER (PARTITION BY k ORDER BY x DESC RANGE BETWEEN 3 PRECEDING AND 1 FOLLOWING) | MAX(p.m) | p.x BETWEEN o.x - 1 AND o.x + 3 OR COALESCE(p.x, o.x) IS NULL
          COUNT(DISTINCT x) OVER (PARTITION BY k ORDER BY m RANGE 0.5 PRECEDING)      | COUNT(DISTINCT p.x) | p.m BETWEEN o.m - 0.5 AND o.m
          RANK() OVER (PARTITION BY k ORDER BY m DESC, id)                            | COUNT(*)          | (-p.m, p.id) <= (-o.m, o.id)
          LAG(id) OVER (PARTITION BY k ORDER BY id)                                   | MAX(p.id)         | p.id < o.id
          SQUARES(id) OVER (PARTITION BY k ORDER BY id RANGE 40 PRECEDING)            | SUM(CAST(p.id AS BIGINT) * p.id) | p.id BETWEEN o.id - 40 AND o.id
          """)
  void answersAsItsDefinitionDoes(String window, String aggregate, String frame)
      throws SQLException {
    List<String> expected;
    try (Connection connection = connect("jdbc:sieve:")) {
      expected =
          Jdbc.rows(
              connection,
              "SELECT id, (SELECT %s FROM t p WHERE p.k IS NOT DISTINCT FROM o.k AND (%s)) FROM t o WHERE MOD(id, 7) = 0"
                  .formatted(aggregate, frame));
    }
    for (String properties : List.of("", "sieve.memoryLimit=64k;sieve.batchSize=64")) {
      try (Connection connection = connect("jdbc:sieve:" + properties)) {
        for (String table : List.of("t", "a")) {
          String sql =
              "SELECT * FROM (SELECT id, %s FROM %s) WHERE MOD(id, 7) = 0".formatted(window, table);
          assertEquals(expected, Jdbc.rows(connection, sql), properties + " " + table);
        }
      }
    }
  }

  @Test
  void rowsThatDoNotFitGoToDisk() throws SQLException {
    String sql = "EXPLAIN ANALYZE SELECT ROW_NUMBER() OVER (PARTITION BY k ORDER BY x) FROM t";
    try (Connection small = connect("jdbc:sieve:sieve.memoryLimit=64k;sieve.batchSize=64");
        Connection large = connect("jdbc:sieve:")) {
      assertContains(Jdbc.rows(small, sql).toString(), "SieveWindow", "spilled");
      assertFalse(Jdbc.rows(large, sql).toString().contains("spilled"));
    }
  }

  @Test
  void rowsComeInTheWindowsOrder() throws SQLException {
    try (Connection connection = connect("jdbc:sieve:")) {
      assertEquals(
          IntStream.range(0, ROWS).mapToObj(i -> (ROWS - 1 - i) + "|" + (i + 1)).toList(),
          Jdbc.rowsInOrder(connection, "SELECT id, ROW_NUMBER() OVER (ORDER BY id DESC) FROM t"));
    }
  }

  @Test
  void aTotalNeedsNoSort() throws SQLException {
    String sql = "SELECT id, COUNT(*) OVER (), MAX(id) OVER () FROM t";
    try (Connection connection = connect("jdbc:sieve:sieve.memoryLimit=1;sieve.batchSize=64")) {
      assertEquals(
          IntStream.range(0, ROWS).mapToObj(id -> id + "|" + ROWS + "|" + (ROWS - 1)).toList(),
          Jdbc.rowsInOrder(connection, sql));
      assertContains(Jdbc.rows(connection, "EXPLAIN ANALYZE " + sql).toString(), "UNSORTED");
    }
  }

  @Test
  void aHostsOwnWindowFunctionStaysCalcites() throws SQLException {
    String sql = "SELECT id, PLACE(id) OVER (ORDER BY id DESC) FROM t WHERE id < 2";
    try (Connection connection = connect("jdbc:sieve:")) {
      assertEquals(List.of("0|1", "1|0"), Jdbc.rows(connection, sql));
      assertContains(
          Jdbc.rows(connection, "EXPLAIN ANALYZE " + sql).toString(),
          "EnumerableWindow",
          "Sieve does not run PLACE");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NTILE(0) OVER (ORDER BY id)                                | NTILE needs a count of 1 or more, not 0
          SUM(x) OVER (ORDER BY id ROWS x PRECEDING)                 | an offset of zero or more, not null
              PLACE(id) OVER (ORDER BY id), NTILE(4) OVER (ORDER BY id)  | Compute those in a derived table
          """)
  void refusesWithTheCause(String functions, String cause) throws SQLException {
    try (Connection connection = connect("jdbc:sieve:fun=postgresql")) {
      SQLException e =
          assertThrows(
              SQLException.class, () -> Jdbc.rows(connection, "SELECT " + functions + " FROM t"));
      assertContains(Throwables.getRootCause(e).getMessage(), cause);
    }
  }

  public static final class Squares {
    public static long init() {
      return 0;
    }

    public static long add(long sum, int value) {
      return sum + (long) value * value;
    }

    public static long result(long sum) {
      return sum;
    }

    private Squares() {}
  }

  /** A row's index in the array that Calcite's window keeps. */
  private static final class Place extends StrictWinAggImplementor
      implements ImplementableAggFunction {
    @Override
    public List<Type> getNotNullState(WinAggContext info) {
      return List.of();
    }

    @Override
    protected void implementNotNullReset(WinAggContext info, WinAggResetContext reset) {}

    @Override
    protected void implementNotNullAdd(WinAggContext info, WinAggAddContext add) {}

    @Override
    protected Expression implementNotNullResult(WinAggContext info, WinAggResultContext result) {
      return result.index();
    }

    @Override
    public AggImplementor getImplementor(boolean windowContext) {
      return this;
    }

    @Override
    public RelDataType getReturnType(RelDataTypeFactory types) {
      return types.createSqlType(SqlTypeName.INTEGER);
    }

    @Override
    public List<FunctionParameter> getParameters() {
      return requireNonNull(AggregateFunctionImpl.create(Squares.class)).getParameters();
    }
  }
}
