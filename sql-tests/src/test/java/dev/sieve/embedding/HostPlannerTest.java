package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sieve.Sieve;
import dev.sieve.SieveConfig;
import dev.sieve.SieveRules;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sieve's rules in a planner that is not the driver's. */
class HostPlannerTest {
  /** {@code -Dhost.everySubset=true} crosses every subset of the rules with every query. */
  private static final boolean EVERY_SUBSET = Boolean.getBoolean("host.everySubset");

  private static final String LONG_LIST =
      IntStream.range(0, 30).mapToObj(i -> "" + i * 20).collect(Collectors.joining(", "));

  /** Stock Calcite answers all of these rightly. */
  private static final List<String> QUERIES =
      List.of(
          "select id from emp where deptno not in (10, 30) and name in ('Cy', 'Ed', 'Zed')",
          "select id, deptno not in (" + LONG_LIST + ") from emp",
          "select count(*) from emp where deptno in (" + LONG_LIST + ", null)",
          "select id from emp e where not exists (select 1 from dept d where d.deptno = e.deptno) order by deptno",
          "select id from emp where deptno not in (select deptno from dept)",
          "select id from emp where deptno not in (select deptno from dept where floor_no < 3)",
          "select id, deptno in (select deptno from dept) from emp",
          "select id from emp e where id = 4 or deptno in (select deptno from dept d where d.floor_no = e.id)",
          "select e.id, d.name from emp e full join dept d on e.deptno = d.deptno and e.id in ("
              + LONG_LIST
              + ", 1, 3)",
          "select e.id from emp e, dept d where (e.deptno = d.deptno and e.id = 1) or (e.deptno = d.deptno and d.floor_no = 2)",
          "select e.id, d.name from (select * from emp order by id desc limit 5) e left join dept d on e.deptno = d.deptno order by e.id desc limit 3");

  private static final List<RelOptRule> LOGICAL = SieveRules.logical();

  /** Without those for Arrow, which no table here would match. */
  private static final List<RelOptRule> PHYSICAL =
      SieveRules.physical().stream().filter(rule -> !rule.toString().contains("Arrow")).toList();

  private final Host host = new Host(Company.TABLES);

  /** Where a host puts the rules. */
  enum Placement {
    AROUND_VOLCANO,
    PHYSICAL_IN_VOLCANO,
    ALL_IN_VOLCANO;

    Program program(Set<RelOptRule> chosen) {
      List<RelOptRule> logical = LOGICAL.stream().filter(chosen::contains).toList();
      List<RelOptRule> physical = PHYSICAL.stream().filter(chosen::contains).toList();
      return switch (this) {
        case AROUND_VOLCANO -> Programs.sequence(hep(logical), Programs.standard(), hep(physical));
        case PHYSICAL_IN_VOLCANO ->
            Programs.sequence(hep(logical), adding(physical), Programs.standard());
        case ALL_IN_VOLCANO ->
            Programs.sequence(adding(logical), adding(physical), Programs.standard());
      };
    }

    private static Program hep(List<RelOptRule> rules) {
      return Programs.hep(rules, true, DefaultRelMetadataProvider.INSTANCE);
    }

    private static Program adding(List<RelOptRule> rules) {
      return (planner, rel, traits, materializations, lattices) -> {
        rules.forEach(planner::addRule);
        return rel;
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void anySubsetOfTheRulesGivesTheRightAnswer(Placement placement) throws Exception {
    Set<RelOptRule> all = ImmutableSet.copyOf(Iterables.concat(LOGICAL, PHYSICAL));
    List<Set<RelOptRule>> subsets = List.copyOf(Sets.powerSet(all));
    Random random = new Random(placement.name().hashCode());
    try (Connection stock = Jdbc.stock(Company.TABLES)) {
      for (String sql : QUERIES) {
        List<String> expected = Jdbc.rows(stock, sql);
        for (int i = 0; i < (EVERY_SUBSET ? subsets.size() : 3); i++) {
          Set<RelOptRule> rules = subsets.get(EVERY_SUBSET ? i : random.nextInt(subsets.size()));
          RelNode plan = host.plan(sql, placement.program(rules));
          assertEquals(expected, host.run(plan), () -> rules + "\n" + sql + "\n" + plan.explain());
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void allTheRulesGiveSievesNodes(Placement placement) throws Exception {
    Program program = placement.program(ImmutableSet.copyOf(Iterables.concat(LOGICAL, PHYSICAL)));
    String sql =
        "select e.id from emp e join dept d on e.deptno = d.deptno where e.id in (1, 4, 6)";
    RelNode plan = host.plan(sql, program);
    assertContains(plan.explain(), "SieveHashJoin", "SieveFilter");
    assertEquals(List.of("1", "6"), host.run(plan));
  }

  @Test
  void theProgramGivesSievesNodesAndTheRightAnswers() throws Exception {
    try (Connection stock = Jdbc.stock(Company.TABLES)) {
      for (String sql : QUERIES) {
        RelNode plan = host.plan(sql, Sieve.program());
        assertContains(plan.explain(), "Sieve");
        assertEquals(Jdbc.rows(stock, sql), host.run(plan), sql);
      }
    }
  }

  @Test
  void theProgramWrapsOneThatSetsItsOwnRules() throws Exception {
    Program own =
        Programs.sequence(
            Programs.subQuery(DefaultRelMetadataProvider.INSTANCE),
            Programs.ofRules(EnumerableRules.ENUMERABLE_RULES));
    try (Connection stock = Jdbc.stock(Company.TABLES);
        Connection sieve = Sieve.wrap(stock)) {
      for (String sql : QUERIES) {
        try (PreparedStatement statement =
            sieve.unwrap(RelRunner.class).prepareStatement(host.plan(sql, Sieve.program(own)))) {
          assertEquals(Jdbc.rows(stock, sql), Jdbc.rows(statement.executeQuery()), sql);
        }
      }
    }
  }

  @Test
  void aRelRunnerTakesAPlanInWhichSieveFoundNothingToDo() throws Exception {
    String sql = "select id + 1 from emp where id > 1";
    try (Connection stock = Jdbc.stock(Company.TABLES);
        Connection sieve = Sieve.wrap(stock);
        PreparedStatement statement =
            sieve.unwrap(RelRunner.class).prepareStatement(host.plan(sql, Sieve.program()))) {
      assertEquals(Jdbc.rows(stock, sql), Jdbc.rows(statement.executeQuery()));
    }
  }

  @Test
  void aDisabledProgramIsCalcites() throws Exception {
    Program off = Sieve.program(SieveConfig.defaults().with("sieve.enabled", false));
    String sql = QUERIES.get(4);
    assertEquals(host.plan(sql, Programs.standard()).explain(), host.plan(sql, off).explain());
  }
}
