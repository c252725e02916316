package dev.sieve.ordering;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.google.common.collect.Iterables;
import dev.sieve.SieveConfig;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.logical.stats.Estimator;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.util.Holder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What planning reads, estimates, folds and leaves to a host. */
class PlanningTest {
  private static final String JOIN =
      "select t.staff from sale s join store t on s.store = t.id where s.id = 7";

  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  @Test
  void volcanoRunsOnlyIfAHostHasGivenItARule() throws SQLException {
    List<RelOptPlanner> planners = new ArrayList<>();
    assertEquals(
        List.of("3"), rowsWithHook(Hook.PLANNER, (RelOptPlanner planner) -> planners.add(planner)));
    assertNull(Iterables.getLast(planners).getRoot());

    List<Join> seen = new ArrayList<>();
    RelOptRule watcher =
        RuleConfig.matching(
                LogicalJoin.class,
                "HostsRule",
                SieveConfig.defaults(),
                config ->
                    new RelRule<RuleConfig>(config) {
                      @Override
                      public void onMatch(RelOptRuleCall call) {
                        seen.add(call.rel(0));
                      }
                    })
            .toRule();
    assertEquals(
        List.of("3"),
        rowsWithHook(Hook.PLANNER, (RelOptPlanner planner) -> planner.addRule(watcher)));
    assertFalse(seen.isEmpty());
  }

  @Test
  void aHostsProgramGetsAJoinOfTheUsedColumnsOnly() throws SQLException {
    List<RelNode> plans = new ArrayList<>();
    Program hosts =
        (planner, rel, traits, views, lattices) -> {
          plans.add(rel);
          return Programs.standard().run(planner, rel, traits, views, lattices);
        };
    assertEquals(
        List.of("3"), rowsWithHook(Hook.PROGRAM, (Holder<Program> holder) -> holder.set(hosts)));
    assertEquals(
        List.of("STORE", "ID", "STAFF"),
        Iterables.getOnlyElement(plans).getInput(0).getRowType().getFieldNames());
  }

  @Test
  void planningScansNoTable() throws SQLException {
    shop.table("SALE").takeScans();
    try (Connection sieve = shop.connect("")) {
      sieve.prepareStatement(JOIN).close();
    }
    assertEquals(0, shop.table("SALE").takeScans());
  }

  @Test
  void withoutStatisticsTablesAreJoinedOnTheirKeys() throws SQLException {
    try (Connection sieve = shop.connect("")) {
      for (String name : List.of("SALE", "STORE")) {
        sieve
            .unwrap(CalciteConnection.class)
            .getRootSchema()
            .add(name, shop.table(name).withoutStatistics());
      }
      assertEquals(
          "group((SALE + STORE) + STORE)",
          Shop.outline(
              sieve,
              "select count(*) from store a, store b, sale s where a.code = b.code and s.store = a.id and s.item = b.id"));
    }
  }

  @Test
  void aSortedTableStaysTheStreamedInputOfAQueryThatWantsItsOrder() throws SQLException {
    try (Connection sieve = shop.connect("")) {
      HeapTable sorted =
          HeapTable.of("K INTEGER", List.of(new Object[] {1}, new Object[] {2}))
              .withStatistic(Statistics.of(2.0, List.of(), List.of(RelCollations.of(0))));
      sieve.unwrap(CalciteConnection.class).getRootSchema().add("SORTED", sorted);
      String sql = "select k from store t join sorted on k = t.id order by k";
      assertEquals(List.of("1", "2"), Jdbc.rowsInOrder(sieve, sql));
      assertFalse(Plans.anyNode(Shop.plan(sieve, sql), Sort.class::isInstance));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from sale where yr = 2001 and qty in (1, 2)",
        "select * from sale s join store t on s.store = t.id where t.city = 3",
        "select * from store t left join city c on t.id = c.id",
        "select * from store t where exists (select 1 from sale s where s.store = t.id)",
        "select * from sale where id between 100 and 5000 - 1",
        "select * from sale where (yr, qty) in ((2001, 1), (2002, 2), (2003, 3))",
        "select * from sale where id < 1000 or id > 19000",
        "select yr, qty from sale group by yr, qty"
      })
  void anEstimateIsNearTheTruth(String sql) throws SQLException {
    try (Connection sieve = shop.connect("")) {
      double estimate = new Estimator().rows(Shop.plan(sieve, sql));
      int rows = Jdbc.rows(sieve, sql).size();
      assertEquals(0, Math.log(estimate / rows), Math.log(2.1), estimate + " for " + rows);
    }
  }

  /**
   * The select list is not folded by Sieve, so it gives the value that the constant has when it
   * runs.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "date '2000-01-31' + interval '1' month",
        "date '2000-02-29' - interval '1' year",
        "cast('2000-3-1' as date) - interval '1' day",
        "date '2000-01-01' + interval '36' hour",
        "0.06 - 0.01",
        "1.5 * 2.25",
        "2147483647 + 1",
        "cast(1.55 as decimal(5, 1))",
        "cast(1.9 as integer)",
        "cast('abc' as varchar(2))",
        "cast('a ' as varchar(5))",
        "7 / 2",
        "case when 1 < 2 then 3 else 4 end",
        "upper('a')"
      })
  void aFoldedConstantHasTheValueThatItWouldHaveHad(String constant) throws SQLException {
    try (Connection sieve = shop.connect("")) {
      assertEquals(
          List.of("20"),
          Jdbc.rows(
              sieve,
              "select count(*) from (select id, %1$s v from city order by id limit 20) where v = %1$s"
                  .formatted(constant)));
    }
  }

  private static <T> List<String> rowsWithHook(Hook hook, Consumer<T> handler) throws SQLException {
    Hook.Closeable added = hook.addThread(handler);
    try (added;
        Connection sieve = shop.connect("")) {
      return Jdbc.rows(sieve, JOIN);
    }
  }

  @Test
  void integersOfJavaTypesAreComparedInTheWiderType() throws SQLException {
    try (Connection sieve = shop.connect("")) {
      SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
      root.add(
          "NARROW",
          HeapTable.of(
              types -> types.builder().add("K", types.createJavaType(int.class)).build(),
              List.<Object[]>of(new Object[] {1})));
      root.add(
          "WIDE",
          HeapTable.of(
              types -> types.builder().add("K", types.createJavaType(long.class)).build(),
              List.of(new Object[] {1L}, new Object[] {(1L << 32) + 1})));
      assertEquals(
          List.of("1"), Jdbc.rows(sieve, "select w.k from wide w join narrow n on w.k = n.k"));
      assertEquals(
          List.of("1"), Jdbc.rows(sieve, "select w.k from narrow n join wide w on w.k = n.k"));
    }
  }
}
