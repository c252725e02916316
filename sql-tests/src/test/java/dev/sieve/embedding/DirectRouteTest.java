package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.PlanVerifier;
import dev.sieve.Sieve;
import dev.sieve.data.HeapTable;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.DelegatingEnumerator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.MulticastRelOptListener;
import org.apache.calcite.plan.RelOptListener;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.hint.HintPredicates;
import org.apache.calcite.rel.hint.HintStrategy;
import org.apache.calcite.rel.hint.HintStrategyTable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelRunner;
import org.apache.calcite.util.TryThreadLocal;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which statements do without Calcite's planner, and which without its compiler. */
class DirectRouteTest {
  private static final String UNCACHED = "sieve.planCache=0";

  private static final HeapTable T =
      HeapTable.of(
          "ID INTEGER, K INTEGER NULL, S VARCHAR(9) NULL, P DECIMAL(9,2)",
          IntStream.range(0, 50)
              .<@Nullable Object[]>mapToObj(
                  i ->
                      new @Nullable Object[] {
                        i, i % 7 == 0 ? null : i % 5, "s" + i % 3, BigDecimal.valueOf(i, 2)
                      })
              .toList());

  private static final Map<String, Table> TABLES =
      Map.of(
          "T",
          T,
          "SORTED",
          T.withStatistic(Statistics.of(50.0, List.of(), List.of(RelCollations.of(0)))));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t",
        "select id + 1, s from t where k > 2 and s like 's1%'",
        "select id from t where k in (1, 2, 4) order by p desc limit 3",
        "select id from t limit 3 offset 2",
        "select k, count(*), sum(p) from t group by k having count(*) > 1",
        "select a.id, b.s from t a left join t b on a.k = b.id",
        "select id from t a where not exists (select 1 from t b where b.k = a.id)",
        "select k from t except select id from t where id > 2",
        "select id, rank() over (partition by k order by p) from t",
        "select x, y from (values (1, 'a', 1.5), (2, null, 2.5)) v (x, y, z) where z > 1",
        "select id from sorted where k = 1",
        "select id from sorted order by id limit 2"
      })
  void needsNeitherPlannerNorCompiler(String sql) throws SQLException {
    assertEquals(List.of(), generatedCode(sql));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, u from t, unnest(array[k, 5]) x (u) where id < 9",
        "select id, (select count(*) from unnest(array[k, 5]) x (u) where u > 3) from t",
        "select count(*) from t tablesample bernoulli(100)",
        "select id, array(select b.id from t b where b.id < a.k order by 1) from t a",
        "select initcap(s) from t",
        "select a.s, b.k from sorted a join sorted b on a.id = b.id",
        "select id from sorted union all select id from sorted where k = 1 order by id",
        "with recursive r (n) as (values 1 union all select n + 1 from r where n < 5) select * from r"
      })
  void needsNoPlanner(String sql) throws SQLException {
    generatedCode(sql);
  }

  @Test
  void aSubQueryWithAnUnusedUnnestRuns() throws SQLException {
    try (Connection sieve = Jdbc.sieve(UNCACHED, TABLES)) {
      assertEquals(
          "9",
          Jdbc.value(
              sieve,
              "select count(*) from t where exists (select 1 from unnest(array[id, 5]) x (y) where y > 40)"));
    }
  }

  @Test
  void onlyTheRowsThatALimitKeepsAreComputed() throws SQLException {
    try (Connection sieve = Jdbc.sieve(UNCACHED, TABLES)) {
      assertEquals("2", Jdbc.value(sieve, "select 100 / id from t order by id desc limit 1"));
    }
  }

  @Test
  void aPlanOnWhichCalcitesPlannerFailsStillRuns() throws SQLException {
    String sql = "select id from sorted order by id limit 2";
    try (Connection sieve = Jdbc.sieve(UNCACHED + ";sieve.joinOrder=false", TABLES);
        Hook.Closeable broken = breakPlanner()) {
      try (TryThreadLocal.Memo allowed = PlanVerifier.allowFallBack()) {
        assertEquals(List.of("0", "1"), Jdbc.rows(sieve, sql));
        Jdbc.assertContains(
            Jdbc.profile(sieve, sql).leftToCalcite().toString(), "the plan runs without its rules");
      }
      assertThrows(AssertionError.class, () -> Jdbc.rows(sieve, sql));
    }
  }

  /** The table is long enough that its rows meet kernels first, and then generated code. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id + 1, k from t where k + id > 3 or k is null",
        "select id from t where k + id > 3",
        "select id + k, k from t where k in (0, 1, 2, 3, 4)"
      })
  void aScanGoesOnWhereItsCodeTakesOver(String sql) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      rows.add(new @Nullable Object[] {i, i % 7 == 0 ? null : i % 5});
    }
    int[] scansAndCloses = {0, 0};
    class Streaming extends AbstractTable implements ScannableTable {
      @Override
      public RelDataType getRowType(RelDataTypeFactory types) {
        return HeapTable.rowType("ID INTEGER, K INTEGER NULL").apply(types);
      }

      @Override
      @SuppressWarnings("NullAway") // It does not see Calcite's own @Nullable on the elements.
      public Enumerable<@Nullable Object[]> scan(DataContext root) {
        return new AbstractEnumerable<>() {
          @Override
          public Enumerator<@Nullable Object[]> enumerator() {
            scansAndCloses[0]++;
            return new DelegatingEnumerator<>(Linq4j.enumerator(rows)) {
              @Override
              public void close() {
                scansAndCloses[1]++;
              }
            };
          }
        };
      }
    }
    List<String> code = new ArrayList<>();
    try (Connection sieve = Jdbc.sieve(UNCACHED, Map.of("T", new Streaming()));
        Connection stock = Jdbc.stock(Map.of("T", new Streaming()))) {
      List<String> expected = Jdbc.rowsInOrder(stock, sql);
      Arrays.fill(scansAndCloses, 0);
      try (Hook.Closeable seen = Hook.JAVA_PLAN.addThread((Consumer<String>) code::add)) {
        assertEquals(expected.subList(0, 9), Jdbc.rowsInOrder(sieve, sql + " limit 9"));
        assertEquals(0, code.size());
        assertEquals(expected, Jdbc.rowsInOrder(sieve, sql));
        assertEquals(1, code.size());
      }
      assertEquals("[2, 2]", Arrays.toString(scansAndCloses));
    }
  }

  @Test
  void aHintMayForbidTheHashJoin() throws Exception {
    HintStrategy merge =
        HintStrategy.builder(HintPredicates.JOIN)
            .excludedRules(EnumerableRules.ENUMERABLE_JOIN_RULE)
            .build();
    SchemaPlus schema = Frameworks.createRootSchema(true);
    TABLES.forEach(schema::add);
    for (Program program : List.of(Sieve.program(), Sieve.program(Programs.standard()))) {
      FrameworkConfig config =
          Frameworks.newConfigBuilder()
              .defaultSchema(schema)
              .sqlToRelConverterConfig(
                  SqlToRelConverter.config()
                      .withHintStrategyTable(
                          HintStrategyTable.builder().hintStrategy("sorted", merge).build()))
              .programs(program)
              .build();
      Planner planner = Sieve.planner(config);
      String sql = "select /*+ sorted */ count(*) from t a join t b on a.k = b.id";
      RelNode plan = planner.rel(planner.validate(planner.parse(sql))).project();
      RelNode physical =
          planner.transform(0, plan.getTraitSet().replace(EnumerableConvention.INSTANCE), plan);
      try (Connection sieve = Jdbc.sieve("", TABLES);
          PreparedStatement statement = sieve.unwrap(RelRunner.class).prepareStatement(physical)) {
        assertEquals(List.of("42"), Jdbc.rows(statement.executeQuery()));
      }
    }
  }

  /** Sieve's grouping makes one key of 0.0 and -0.0, which Calcite's join would tell apart. */
  @Test
  void calcitesSubQueriesLoseNoRowsOverSievesGrouping() throws SQLException {
    Table zeros =
        HeapTable.of(
            "D DOUBLE, P DECIMAL(5,2)",
            List.of(
                new Object[] {0.0, new BigDecimal("1.0")},
                new Object[] {-0.0, new BigDecimal("1.00")}));
    try (Connection sieve = Jdbc.sieve("sieve.joins=false", Map.of("Z", zeros))) {
      for (String key : List.of("d", "p")) {
        String sql = "select count(*) from z a where exists (select 1 from z b where b.@ <= a.@)";
        assertEquals("2", Jdbc.value(sieve, sql.replace("@", key)));
      }
    }
  }

  public static class Staff {
    public Person[] people = {new Person()};
  }

  public static class Person {
    public int id = 7;
    public String name = "Ada";
  }

  @Test
  void equalCodeIsCompiledOnce() throws SQLException {
    String sql = "select \"name\" from c.\"people\" where \"id\" > ";
    try (Connection sieve = Jdbc.sieve(UNCACHED, Map.of())) {
      sieve
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add("C", new ReflectiveSchema(new Staff()));
      for (int i = -40; i < 0; i++) {
        Jdbc.rows(sieve, sql + -i);
      }
      long before = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
      for (int i = 0; i < 40; i++) {
        assertEquals(i < 7 ? List.of("Ada") : List.of(), Jdbc.rows(sieve, sql + i));
      }
      long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() - before;
      assertTrue(loaded < 20, loaded + " classes");
    }
  }

  /** Checks that a query gives stock's rows with a planner that fails, and returns its code. */
  private static List<String> generatedCode(String sql) throws SQLException {
    List<String> code = new ArrayList<>();
    try (Connection sieve = Jdbc.sieve(UNCACHED, TABLES);
        Connection stock = Jdbc.stock(TABLES)) {
      List<String> expected = Jdbc.rows(stock, sql);
      try (Hook.Closeable broken = breakPlanner();
          Hook.Closeable seen = Hook.JAVA_PLAN.addThread((Consumer<String>) code::add)) {
        assertEquals(expected, Jdbc.rows(sieve, sql));
      }
    }
    return code;
  }

  private static Hook.Closeable breakPlanner() {
    RelOptListener failing =
        new MulticastRelOptListener() {
          @Override
          public void relEquivalenceFound(RelEquivalenceEvent event) {
            throw new IllegalStateException("The planner was given " + event.getRel());
          }
        };
    return Hook.PLANNER.addThread(
        (Consumer<RelOptPlanner>) planner -> planner.addListener(failing));
  }
}
