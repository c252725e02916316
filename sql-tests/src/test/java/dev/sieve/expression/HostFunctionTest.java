package dev.sieve.expression;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import dev.sieve.logical.Nodes;
import dev.sieve.runtime.scalar.CanonicalValues;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.function.Deterministic;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.schema.impl.ViewTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a host's functions, objects and views may rely on. */
public class HostFunctionTest {
  private static final int ROWS = 5000;
  private static final AtomicInteger CALLS = new AtomicInteger();

  /** Functions that count their calls, or their objects. */
  public static final class Counting {
    @Deterministic
    public Counting() {
      CALLS.incrementAndGet();
    }

    public int made(int x) {
      return x;
    }

    public static Integer counted(int x) {
      CALLS.incrementAndGet();
      return x;
    }
  }

  /** A row of a Java table. */
  public static final class Price {
    public final int tick;
    public final Integer cents;

    Price(int tick, Integer cents) {
      this.tick = tick;
      this.cents = cents;
    }
  }

  /** A schema of Java objects. */
  public static final class Market {
    public final Price[] prices = {new Price(1, 5), new Price(2, 7), new Price(3, 6)};
  }

  private static Connection connect(String properties) throws SQLException {
    Connection connection =
        DriverManager.getConnection("jdbc:sieve:caseSensitive=false;" + properties);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      rows.add(new @Nullable Object[] {id, id % 5 == 0 ? null : id % 5, "user" + id});
    }
    HeapTable heap = HeapTable.of("ID INTEGER, X INTEGER NULL, S VARCHAR", rows);
    root.add("T", heap);
    root.add("A", ArrowTables.DEFAULT.withBatchRows(100).inMemory(heap));
    root.add("MADE", requireNonNull(ScalarFunctionImpl.create(Counting.class, "made")));
    root.add("COUNTED", requireNonNull(ScalarFunctionImpl.create(Counting.class, "counted")));
    root.add("MARKET", new ReflectiveSchema(new Market()));
    CALLS.set(0);
    return connection;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*) from t where case counted(id) when -1 then 1 when -2 then 2 else 0 end = 0",
        "select counted(id) from t where counted(id) > 5",
        "select y, count(*) from (select counted(id) y from a) where y > 5 group by y",
        "select count(*) from t where counted(id) between 0 and 100 and counted(id) in (1, 2, 3, 7)",
        "select a.id from (select counted(id) y from t) s join a on s.y = a.id where s.y < 9",
        "select sum(counted(id)), max(counted(id) + 1) from a",
        "select count(*) from t where sin(counted(id)) < 2 and counted(id) < 9"
      })
  void aFunctionRunsOnceForARow(String sql) throws SQLException {
    try (Connection sieve = connect("")) {
      Jdbc.rows(sieve, sql);
      assertEquals(ROWS, CALLS.get());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"select max(made(id)) from a", "select made(id) from t where id = 4999"})
  void aFunctionsObjectIsMadeOnceForAnExecution(String sql) throws SQLException {
    try (Connection sieve = connect("sieve.threads=2")) {
      for (int run = 1; run <= 2; run++) {
        assertEquals(List.of("4999"), Jdbc.rows(sieve, sql));
        assertEquals(run, CALLS.get());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select rand(1) from t limit 3",
        "select rand_integer(7, 1000000) from a where id < 3",
        "select id from a tablesample bernoulli(1) repeatable(4)"
      })
  void aSeedGivesEachExecutionTheSameSequence(String sql) throws SQLException {
    try (Connection sieve = connect("sieve.threads=2")) {
      List<String> first = Jdbc.rows(sieve, sql);
      assertNotEquals(first.get(0), first.get(1));
      assertEquals(first, Jdbc.rows(sieve, sql));
    }
  }

  @Test
  void threadsShareNoFormatter() throws SQLException {
    String sql =
        "select count(distinct to_char(timestampadd(second, id, timestamp '2020-01-01 00:00:00'), 'HH24:MI:SS')) from a";
    try (Connection sieve = connect("sieve.threads=2;fun=oracle")) {
      assertEquals(List.of("5000"), Jdbc.rows(sieve, sql));
    }
  }

  @Test
  void aLaterNullTestGuardsAFunctionOfAPrimitive() throws SQLException {
    try (Connection sieve = connect("")) {
      assertEquals(
          List.of("5000"),
          Jdbc.rows(sieve, "select count(*) from t where made(x) > 0 or x is null"));
    }
  }

  @Test
  void aSafeCastIsSafeUnderCheckedArithmetic() throws SQLException {
    try (Connection sieve = connect("conformance=BIG_QUERY;fun=bigquery")) {
      assertEquals(
          List.of("1|2", "null|null"),
          Jdbc.rows(
              sieve,
              "select safe_cast(m as integer), safe_cast(m * 2 as integer) from (values 1.0, 99999999999.0) t(m)"));
    }
  }

  @Test
  void patternsMatchJavaObjects() throws SQLException {
    try (Connection sieve = connect("")) {
      assertEquals(
          List.of("1|5", "2|7"),
          Jdbc.rows(
              sieve,
              "select * from market.prices match_recognize (order by tick measures tick as t, cents as c"
                  + " pattern (a up) define up as up.cents > prev(up.cents))"));
    }
  }

  @Test
  void oneExecutionSeesNoRowOfAnother() throws SQLException {
    Object[] one = {new BigDecimal("1.0")};
    Object[] other = {new BigDecimal("1.00")};
    Object first = new Object();
    Object kept = CanonicalValues.of(first, one);
    assertSame(kept, CanonicalValues.of(first, other));
    assertArrayEquals(other, (Object[]) CanonicalValues.of(new Object(), other));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from docs e where sal = (select max(sal) from docs f where f.dept = e.dept)",
        "select id from docs e where exists (select 1 from docs f where f.dept = e.dept and f.sal <= e.sal)",
        "select id from docs e where id in (select f.id from docs f where f.dept = e.dept)",
        "select id from docs where dept in (select dept from docs) and sal > 1",
        "select e.id from docs e join docs f on e.dept = f.dept join t on t.id = f.sal",
        "select e.id from docs e left join docs f on e.dept = f.dept where coalesce(f.sal, 0) > 1",
        "select (select f.id from docs f where f.sal >= e.sal order by f.id limit 1) from docs e",
        "select e.id from docs e, lateral (select sal from docs f where f.id = e.dept) where e.id = 1",
        "with w as (select d.id, d.sal from docs d join t on t.id = d.id) select a.id from w a join w b using (sal)"
      })
  void aViewTakesItsFieldsOutOfADocumentBeneathAnyJoin(String sql) throws SQLException {
    try (Connection sieve = connect("")) {
      SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
      RelProtoDataType document =
          types ->
              types
                  .builder()
                  .add(
                      "_MAP",
                      types.createMapType(
                          types.createSqlType(SqlTypeName.VARCHAR),
                          types.createTypeWithNullability(
                              types.createSqlType(SqlTypeName.ANY), true)))
                  .build();
      root.add(
          "RAW",
          HeapTable.of(
              document,
              List.<@Nullable Object[]>of(new Object[] {Map.of("id", 1, "dept", 1, "sal", 5)})));
      String view =
          "select cast(_MAP['id'] as int) id, cast(_MAP['dept'] as int) dept, cast(_MAP['sal'] as int) sal from raw";
      root.add("DOCS", ViewTable.viewMacro(root, view, List.of(), List.of("DOCS"), false));
      List<RelNode> plans = new ArrayList<>();
      Consumer<RelRoot> keep = plan -> plans.add(plan.rel);
      Hook.Closeable hook = Hook.PLAN_BEFORE_IMPLEMENTATION.addThread(keep);
      try (hook) {
        assertEquals(List.of("1"), Jdbc.rows(sieve, sql));
      }
      RelNode plan = Iterables.getLast(plans);
      assertTrue(Nodes.any(plan, rel -> rel.getInputs().size() == 2));
      assertFalse(
          Nodes.any(plan, HostFunctionTest::joinsDocument), () -> RelOptUtil.toString(plan));
    }
  }

  private static boolean joinsDocument(RelNode rel) {
    return rel.getInputs().size() == 2
        && rel.getInputs().stream()
            .flatMap(input -> input.getRowType().getFieldList().stream())
            .anyMatch(field -> SqlTypeUtil.isMap(field.getType()));
  }
}
