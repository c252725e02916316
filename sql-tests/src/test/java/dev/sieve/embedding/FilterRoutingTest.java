package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.profile.QueryProfile;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where a join's keys go, and where they must not. T has 5,000 rows with 500 keys, and FEW has
 * three of those.
 */
class FilterRoutingTest {
  private static final int ROWS = 5000;

  private final Map<String, Numbers> tables =
      Map.of(
          "T", new Numbers(ROWS).keyed(i -> i % 500),
          "U", new Numbers(500),
          "FEW", new Numbers(3).keyed(i -> 7 * i));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SieveAggregate | (select k, sum(v) as s from t group by k)",
        "SieveAggregate | (select k, v, count(*) as s from t group by grouping sets ((k, v), (k)))",
        "SieveAggregate | (select k, sum(v) as s from (select k, v from t union all select k, -v from t where v > 5) group by k)",
        "SieveAggregate | (select u.k, x.s from u join (select k, max(v) as s from t group by k) x on u.k = x.k)",
        "SieveCalc      | (select k, rank() over (partition by k order by v) as s from t)",
      })
  void keysReachTheScanBeneath(String node, String input) throws SQLException {
    QueryProfile profile = check(input);
    long most =
        profile.nodes().stream()
            .filter(n -> n.type().equals(node) && n.figures() != null)
            .mapToLong(n -> n.figures().rowsIn())
            .max()
            .orElseThrow();
    assertTrue(most <= 60, profile::toString);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(select k, v as s from t order by v desc limit  700)",
        "(select k, v as s from t order by v offset  700)",
        "(select k, count(*) as s from t group by rollup (k))",
        "(select k, rank() over (order by v) as s from t)",
        "(select k, sum(v) over (partition by k) + count(*) over (partition by mod(v, 3)) as s from t)",
        "(select max(v) as k, count(*) as s from t where v < 15 group by k / 2)",
        "(select t.k, u.v as s from u left join t on u.v = t.v + 1)",
        "(select coalesce(t.k, 0) as k, u.v as s from u full join t on u.v = t.v + 100)",
        "(select k, v as s from u except select k, v from t where v > 7)",
      })
  void rowsThatDependOnOtherKeysStayRight(String input) throws SQLException {
    check(input);
  }

  /** A filter that pauses leaves the unwanted groups with only some of their rows. */
  @ParameterizedTest
  @ValueSource(strings = {"", "sieve.aggregates=false;"})
  void noExpressionSeesAGroupThatLostRows(String settings) throws SQLException {
    String pausing =
        settings + "sieve.prefilter.window=100;sieve.prefilter.minPrunedRatio=1;sieve.batchSize=64";
    try (Connection sieve = Jdbc.sieve(pausing, tables)) {
      assertEquals(
          List.of("0|10", "14|10", "7|10"),
          Jdbc.rows(
              sieve,
              "select x.k, x.s from few join (select k, 10 / (count(*) / 10) as s from t group by k) x on few.k = x.k"));
    }
  }

  @Test
  void anEmptyBuildSparesTheScan() throws SQLException {
    try (Connection sieve = Jdbc.sieve("", tables)) {
      assertEquals(
          List.of("0"),
          Jdbc.rows(
              sieve,
              "select count(s) from (select k from few where v > 9) f join (select k, sum(v) as s from t group by k) x on f.k = x.k"));
      assertEquals(0, tables.get("T").rowsRead());
    }
  }

  private QueryProfile check(String input) throws SQLException {
    String sql = "select x.k, x.s from " + input + " x join few on few.k = x.k";
    try (Connection stock = Jdbc.stock(tables);
        Connection sieve = Jdbc.sieve("", tables)) {
      List<String> expected = Jdbc.rows(stock, sql);
      assertFalse(expected.isEmpty());
      assertEquals(expected, Jdbc.rows(sieve, sql));
      return Jdbc.profile(sieve, sql);
    }
  }
}
