package dev.sieve.join;

import static dev.sieve.embedding.Jdbc.rowsInOrder;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.HashMultiset;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which joins become Sieve's, what EXPLAIN says of them, and the orders that they keep. */
class JoinPlanTest {
  private Connection sieve;
  private Connection stock;

  @BeforeEach
  void connect() throws SQLException {
    sieve = open("jdbc:sieve:");
    stock = open("jdbc:calcite:");
  }

  @AfterEach
  void disconnect() throws SQLException {
    sieve.close();
    stock.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          big a left join small b on a.k = b.k                       | nulls=[strict], build=[right], strategy=[PRIMITIVE]
          small a left join big b on a.k = b.k                       | build=[left]
          small a left join vague b    on a.k = b.k                  | build=[smaller]
          small a full join big b on a.n is not distinct from b.n    | nulls=[null-safe]
          small a join big b on a.k = b.k and a.s = b.s              | strategy=[GENERAL]
          small a left join big b on a.k = b.k and a.n < b.n         | residual=[<(
          small a, big b where (a.k = b.k and a.n = 1) or (b.k = a.k and b.n = 2) | strategy=[PRIMITIVE]
          small a left join big b on (a.k = b.k and a.n = 1) or (a.k = b.k and b.n = 2) | strategy=[PRIMITIVE]
          sorted a join big b on a.k = b.k                           | strategy=[PRIMITIVE]
          small a join big b on a.k < b.k                            | strategy=[RANGE]
          small a join big b on a.k = b.k or a.n = b.n               | strategy=[BRANCHES]
          """)
  void isRewritten(String from, String shown) throws SQLException {
    String sql = "select a.k, b.s from " + from;
    String plan = plan(sql);
    assertTrue(plan.contains("SieveHashJoin") && plan.contains(shown), plan);
    assertFalse(
        plan.contains("Sort") || plan.contains("MergeJoin") || plan.contains("NestedLoop"), plan);
    assertEquals(
        HashMultiset.create(rowsInOrder(stock, sql)), HashMultiset.create(rowsInOrder(sieve, sql)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sorted a join sorted b on a.k = b.k           | EnumerableMergeJoin
          small a join big b on array[a.k] = array[b.k] | EnumerableHashJoin
          """)
  void isLeftToCalcite(String from, String node) throws SQLException {
    String plan = plan("select a.k, b.s from " + from);
    assertTrue(plan.contains(node) && !plan.contains("SieveHashJoin"), plan);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select a.k from sorted a join big b on a.n = b.n order by a.k",
        "select a.k from sorted a left join big b on a.k = b.n order by a.k",
        "select b.k from sorted a join big b on a.k = b.k order by b.k",
        "select a.k from sorted a where a.n in (select n from big) order by a.k",
        "select a.k from sorted a full join big b on a.k = b.k order by a.k",
        "select a.k from (values 1, 2, 3) a (k) join big b on a.k = b.n order by a.k",
        "select sum(k) from (select a.k from sorted a join big b on a.n = b.n order by a.k limit 40)"
      })
  void keepsAnOrderThatThePlanReliesOn(String sql) throws SQLException {
    assertEquals(rowsInOrder(stock, sql), rowsInOrder(sieve, sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.k from big a left join small b on a.n = b.n order by a.k desc limit 4 offset 3 | true
          b.k from small a right join big b on a.n = b.n order by b.k limit 7              | true
          a.k from big a left join small b on a.n = b.n left join small c on b.k = c.k order by 1 limit 7 | true
          1 from big a left join small b on a.n = b.n limit 7                              | true
          a.k from big a join small b on a.k = b.k order by a.k desc limit 4 offset 3      | false
          b.k from big a left join small b on a.k = b.k order by b.k desc nulls last limit 4 offset 3 | false
          a.k from big a full join small b on a.k = b.k order by a.k limit 4 offset 3      | false
          a.k from big a left join small b on a.k = b.k where b.k is null order by 1 limit 4 offset 3 | false
          """)
  void aLimitGoesToTheSideWhoseRowsAreAllKept(String query, boolean pushed) throws SQLException {
    String sql = "select " + query;
    String plan = plan(sql);
    assertEquals(pushed, plan.indexOf("fetch=[7]", plan.lastIndexOf("Join")) > 0, plan);
    assertEquals(rowsInOrder(stock, sql), rowsInOrder(sieve, sql));
  }

  @Test
  void arraysThatMayNotBeDistinctAreKeys() throws SQLException {
    String sql =
        "select count(*) from (select array[n, k / 5] x from small) a join (select array[n, k / 5] x from big) b on a.x is not distinct from b.x";
    assertTrue(plan(sql).contains("strategy=[GENERAL]"), plan(sql));
    assertEquals(List.of("10"), rowsInOrder(sieve, sql));
  }

  @Test
  void doesNotKeepAnOrderThatNothingReliesOn() throws SQLException {
    String plan = plan("select a.k, b.s from sorted a left join big b on a.n = b.n");
    assertFalse(plan.contains("order=[left]"), plan);
  }

  @Test
  void aFullJoinWithoutKeysKeepsEachUnmatchedRow() throws SQLException {
    assertEquals(
        List.of("11"),
        rowsInOrder(
            sieve,
            "select count(*) from (values 9) a (x) full join (select n from small) b on a.x < b.n"));
  }

  @Test
  void anUnusedTotalOverNoRowsStillHasItsRow() throws SQLException {
    assertEquals(
        10,
        rowsInOrder(sieve, "select a.k from small a, (select max(k) from big where k < 0) b")
            .size());
  }

  @Test
  void aResidualTooLongForOneMethodCompiles() throws SQLException {
    String branch =
        IntStream.range(0, 20)
            .mapToObj(i -> "a.n * b.n + %1$d <> b.k + " + 1000 * (i + 1))
            .collect(Collectors.joining(" and "));
    String residual =
        IntStream.range(0, 25)
            .mapToObj(i -> "(" + branch.formatted(i + 1) + ")")
            .collect(Collectors.joining(" or "));
    assertEquals(
        List.of("8"),
        rowsInOrder(
            sieve,
            "select count(b.k) from small a left join big b on a.k = b.k and (" + residual + ")"));
  }

  @Test
  void aTotalUnderANestedLoopIsComputedOnce() throws SQLException {
    String plan =
        rowsInOrder(
                sieve,
                "explain analyze select s from big group by s having sum(k) > (select sum(n) from small where k in (1, 2, 7))")
            .get(0);
    assertTrue(plan.contains("NESTED_LOOP") && plan.contains("rows in = 10, rows out = 3,"), plan);
  }

  @Test
  void aCorrelatedTotalIsComputedForEachRow() throws SQLException {
    String sql =
        "select a.k, b.c from small a, lateral (select count(*) c from big where n in (0, 1, 3) and k < a.k) b order by 1";
    try (Connection correlating = open("jdbc:sieve:forceDecorrelate=false")) {
      assertEquals(
          List.of("0|0", "1|1", "2|2", "3|2", "4|3", "5|3", "6|4", "7|5", "8|5", "9|6"),
          rowsInOrder(correlating, sql));
    }
  }

  @Test
  void doesNotTrustTheOrderOfACast() throws SQLException {
    String values = "(select cast(x as varchar(2)) x from (values 2, 9, 10) v (x))";
    assertEquals(
        List.of("3"),
        rowsInOrder(
            sieve,
            "select count(*) from "
                + values
                + " a join (values '10', '2', '9') b (x) on a.x = trim(b.x)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(*), count(b.n), sum(b.n), min(b.n), max(b.k), avg(b.k), sum(b.k * 5e-1), count(b.s)",
        "sum(b.k * 1000), sum(cast(b.k as bigint) * 1000000)",
        "count(distinct b.n), sum(b.n) filter (where b.k > 3)"
      })
  void aggregatesAsCalciteDoes(String calls) throws SQLException {
    for (String filter : List.of("a.k >= 0", "a.k < 0")) {
      String sql = "select " + calls + " from big a join big b on a.k = b.k where " + filter;
      assertEquals(rowsInOrder(stock, sql), rowsInOrder(sieve, sql));
    }
  }

  @Test
  void aGuardInTheResidualHolds() throws SQLException {
    assertEquals(
        List.of("6"),
        rowsInOrder(
            sieve,
            "select count(b.k) from small a left join big b on a.k = b.k and a.n + b.n <> 0 and 100 / (a.n + b.n) > 0"));
  }

  private static Connection open(String url) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    root.add("SMALL", table(10, false));
    root.add("BIG", table(300, true));
    root.add("VAGUE", table(300, true).withoutStatistics());
    root.add(
        "SORTED",
        table(50, false).withStatistic(Statistics.of(50, List.of(), List.of(RelCollations.of(0)))));
    return connection;
  }

  private static HeapTable table(int size, boolean shuffled) {
    List<Object[]> rows = new ArrayList<>();
    for (int k = 0; k < size; k++) {
      rows.add(new Object[] {k, k % 5 == 4 ? null : k % 5, "s" + k % 7});
    }
    if (shuffled) {
      Collections.shuffle(rows, new Random(1));
    }
    return HeapTable.of(
        types ->
            types
                .builder()
                .add("K", SqlTypeName.INTEGER)
                .add("N", SqlTypeName.INTEGER)
                .nullable(true)
                .add("S", SqlTypeName.VARCHAR)
                .build(),
        rows);
  }

  private String plan(String sql) throws SQLException {
    return rowsInOrder(sieve, "explain plan for " + sql).get(0);
  }
}
