package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Joiner;
import dev.sieve.data.ArrowTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The joins that sub-queries become, and the queries that keep Calcite's plan. */
class PlanTest {
  private static final Pattern JOIN =
      Pattern.compile("(\\w*(?:Join|Correlate))\\(.*?joinType=\\[(\\w+)](?:.*?nulls=\\[(.*?)])?");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x in (select x from i)                                          | semi strict
          x = any (select distinct x from i order by x)                   | semi strict
          x not in (select x from i)                                      | anti null-aware
          x <> all (select x from i)                                      | anti null-aware
          id not in (select id from i)                                    | anti strict
          (x in (select x from i)) is not true                            | anti strict
          exists (select 1 from i where i.g = o.g)                        | semi strict
          not exists (select 1 from i where i.g = o.g and i.x <> o.x)     | anti strict
          exists (select 1 from i where i.g is not distinct from o.g)     | semi null-safe
          exists (select 1 from i where (i.g = o.g and i.x = 1) or (i.g = o.g and i.x = o.x)) | semi strict
          (g, x) not in (select g, x from i where i.id = o.id)            | anti strict, null-aware, null-aware
          x in (select max(x) from i where i.g = o.g group by id)         | semi strict, strict
          x in (select x from i where i.g = o.g order by id limit 2)      | semi strict, strict
          x in (select rank() over (order by id) from i where i.g = o.g)  | semi strict, strict
          x in (select count(*) from i where i.g = o.g)                   | left strict
          id = 1 or x in (select x from i)                                | left_mark strict
          id = 1 or x not in (select x from i where i.g = o.g)            | left_mark strict, null-aware
          (x in (select x from i)) is null                                | left_mark null-aware
          """)
  void isOneHashJoin(String condition, String join) throws SQLException {
    assertEquals(List.of("SieveHashJoin " + join), joins("select id from o where " + condition));
  }

  /** A join with keys is linear, and so is one whose right input is a handful of extremes. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "exists (select 1 from i where i.g = o.g union all select 1 from i where i.x = o.x)",
        "exists (select 1 from i a, i b where a.id = o.id and b.x = o.x)",
        "exists (select 1 from i a left join i b on b.id = a.x and b.g = o.g where a.id = o.id and b.id is null)",
        "x in (select x from i a where a.id in (select id from i b where b.g = o.g))",
        "not exists (select 1 from i a where a.g = o.g and not exists (select 1 from i b where b.x = a.x and b.id = o.id))",
        "x in (select count(*) from i where i.g = o.g group by rollup (x))",
        "x in (select count(*) from i where cast(i.g as double) = o.g)",
        "exists (select 1 from i where i.g = o.g or i.x = o.x)",
        "not exists (select 1 from i a where a.g = o.g and not exists (select 1 from i b where b.x = a.x and b.id >= o.id))",
        "exists (select 1 from i a, i b where a.id = o.id and exists (select 1 from i c where c.g = a.g and c.x = b.x))",
        "x in (select x from i) and g = (select g from i where i.id = o.id)"
      })
  void hasKeysInEveryJoin(String condition) throws SQLException {
    List<String> joins = joins("select id from o where " + condition);
    // The one row that stands for an empty ROLLUP is joined without a key.
    joins.remove("SieveHashJoin left");
    assertTrue(
        !joins.isEmpty() && joins.stream().allMatch(j -> j.matches("SieveHashJoin \\w+ .+")),
        joins::toString);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exists (select 1 from i where i.x < o.x)                 | MIN(
          x >= all (select x from i) and exists (select 1 from i)  | MAX(
          not exists (select 1 from i where i.x <> o.x)            | MAX(
          not exists (select 1 from i where i.g = o.g and i.x <> o.x) | MAX(
          exists (select 1 from i)                                 | fetch=[1]
          """)
  void cutsAnInputWithoutKeysDownToItsExtremes(String condition, String shown) throws SQLException {
    String plan = plan("select id from o where " + condition);
    assertTrue(plan.contains(shown), plan);
  }

  @Test
  void keepsOuterRowsThatWouldDifferIfComputedAgain() throws SQLException {
    String plan =
        plan(
            "select id from (select id, rand() as r from o) t where exists (select count(*) from i where i.x > t.r group by g having count(*) > 1)");
    assertTrue(plan.contains("SieveSpool") && !plan.contains("Correlate"), plan);
  }

  @Test
  void runsPerRowWhatCannotBeUnnestedExactly() throws SQLException {
    assertEquals(
        List.of("EnumerableCorrelate semi"),
        joins(
            "select id from o where exists (select 1 from unnest(array[o.g, o.x]) t (u) where u = 1)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, (select max(x) from i) from o",
        "select id from o where x > all (select x from i)",
        "select id, m from o, lateral (select max(x) m from i where i.g = o.g)",
        "select coalesce((select sum(x) from i where i.g = o.g), 0) from o"
      })
  void takesSubQueriesWithoutInOrExists(String sql) throws SQLException {
    List<String> joins = joins(sql);
    assertTrue(joins.size() == 1 && joins.get(0).startsWith("SieveHashJoin"), joins::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {" and ", " or "})
  void aChainOfDomainsDoesNotDoubleThePlanEachTime(String connective) throws SQLException {
    String sql =
        IntStream.range(0, 14)
            .mapToObj(n -> "(select count(*) from i where i.x < o.x + " + n + ") > 2")
            .collect(Collectors.joining(connective, "select id from o where ", ""));
    long nodes = plan(sql).lines().count();
    assertTrue(nodes < 5_000, nodes + " nodes");
  }

  @Test
  void keepsCommaJoinsEquiJoinsAndProbesTheirInputs() throws SQLException {
    assertEquals(
        List.of(
            "SieveHashJoin anti strict", "SieveHashJoin inner strict", "SieveHashJoin semi strict"),
        joins(
                "select o.id from o, i where o.id = i.id and o.x in (select x from i) and not exists (select 1 from i k where k.g = i.x)")
            .stream()
            .sorted()
            .toList());
  }

  @Test
  void pushesFiltersAndTrimsColumnsBeneathTheJoin() throws SQLException {
    try (Database sieve = Database.sieve("")) {
      sieve.schema().add("A", ArrowTables.DEFAULT.inMemory(Database.table(Database.I)));
      String plan =
          sieve.plan("select m from (select *, x in (select x from a) as m from a) where id > 1");
      String beneath = plan.substring(plan.indexOf("SieveHashJoin"));
      assertTrue(
          beneath.contains("columns=[[ID, X]]")
              && beneath.contains("columns=[[X]]")
              && beneath.contains(">($"),
          plan);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sieve.joins=false;sieve.aggregates=false | select id from o where x not in (select x from i where i.g = o.g)
          sieve.enabled=false | select id, exists (select 1 from i where i.g = o.g) from o
          """)
  void keepsCalcitesPlan(String properties, String sql) throws SQLException {
    try (Database sieve = Database.sieve(properties);
        Database stock = Database.stock()) {
      assertEquals(stock.plan(sql), sieve.plan(sql));
    }
  }

  private static String plan(String sql) throws SQLException {
    try (Database sieve = Database.sieve("")) {
      return sieve.plan(sql);
    }
  }

  /** Returns each join's operator, type and NULL handling, from the top down. */
  private static List<String> joins(String sql) throws SQLException {
    List<String> joins = new ArrayList<>();
    JOIN.matcher(plan(sql))
        .results()
        .forEach(
            m -> joins.add(Joiner.on(' ').skipNulls().join(m.group(1), m.group(2), m.group(3))));
    return joins;
  }
}
