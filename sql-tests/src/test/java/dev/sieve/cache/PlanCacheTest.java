package dev.sieve.cache;

import static dev.sieve.embedding.Jdbc.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ImmutableList;
import dev.sieve.Sieve;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.TableMacro;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.schema.impl.ViewTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Holder;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a plan is used again, and when it must not be. */
public class PlanCacheTest {
  private static final String SQL = "select x from t where x in (1, 2, 5)";
  private static final ThreadLocal<Integer> USER = ThreadLocal.withInitial(() -> 1);

  private final HeapTable table = numbers(1, 2, 3);
  private final Client client = new Client("").with("T", table);
  private final SchemaPlus root = client.root();

  PlanCacheTest() throws SQLException {}

  @AfterEach
  void close() throws SQLException {
    USER.remove();
    client.close();
  }

  public static int user() {
    return USER.get();
  }

  public static int userPlus(int x) {
    return USER.get() + x;
  }

  public static int twice(int x) {
    return 2 * x;
  }

  static HeapTable numbers(int... values) {
    return HeapTable.of(
        "X INTEGER", IntStream.of(values).mapToObj(value -> new Object[] {value}).toList());
  }

  @Test
  void plainAndPreparedStatementsHit() throws SQLException {
    client.plans(SQL, "1", "2");
    client.hits(SQL, "1", "2");
    for (int bound = 1; bound <= 3; bound++) {
      try (PreparedStatement statement =
          client.connection.prepareStatement("select count(*) from t where x <= ?")) {
        statement.setInt(1, bound);
        ResultSet result = statement.executeQuery();
        assertTrue(result.next());
        assertEquals(bound, result.getInt(1));
      }
      assertEquals(bound > 1, client.last().planCached());
    }
  }

  @Test
  void aLimitOfRowsIsNoPartOfThePlan() throws SQLException {
    try (var statement = client.connection.createStatement()) {
      statement.setMaxRows(1);
      ResultSet result = statement.executeQuery(SQL);
      assertTrue(result.next());
      assertFalse(result.next());
    }
    client.hits(SQL, "1", "2");
  }

  @Test
  void connectionsOverTheSameTablesShare() throws SQLException {
    client.plans(SQL, "1", "2");
    try (Client same = new Client("").with("T", table);
        Client wrapped = new Client(Sieve.wrap(client.connection));
        Client other = new Client("").with("T", numbers(5));
        Client threads = new Client("sieve.batchSize=7").with("T", table);
        Client nulls = new Client("defaultNullCollation=LOW").with("T", table)) {
      same.hits(SQL, "1", "2");
      wrapped.hits(SQL, "1", "2");
      other.plans(SQL, "5");
      other.hits(SQL, "5");
      threads.plans(SQL, "1", "2");
      nulls.plans(SQL, "1", "2");
      client.hits(SQL, "1", "2");
    }
  }

  @Test
  void zeroTurnsItOff() throws SQLException {
    try (Client off = new Client("sieve.planCache=0").with("T", table)) {
      off.plans(SQL, "1", "2");
      off.plans(SQL, "1", "2");
    }
  }

  @Test
  void theOldestPlansMakeRoomAndLongListsCount() throws SQLException {
    try (Client small = new Client("sieve.planCache=200k").with("T", table)) {
      for (int i = 0; i < 8; i++) {
        small.plans("select x + " + i + " from t where x = 1", String.valueOf(1 + i));
      }
      small.hits("select x + 7 from t where x = 1", "8");
      small.plans("select x + 0 from t where x = 1", "1");
      String list =
          IntStream.range(3, 5000)
              .mapToObj(String::valueOf)
              .collect(Collectors.joining(",", "select x from t where x in (", ")"));
      small.plans(list, "3");
      small.plans(list, "3");
      client.plans(list, "3");
      client.hits(list, "3");
    }
  }

  @Test
  void aNameThatMeansSomethingElseIsPlannedAgain() throws SQLException {
    client.plans(SQL, "1", "2");
    root.add("T", numbers(2, 5));
    client.plans(SQL, "2", "5");
    SchemaPlus schema = root.add("S", new AbstractSchema());
    client.connection.setSchema("S");
    client.plans(SQL, "2", "5");
    client.hits(SQL, "2", "5");
    schema.add("T", numbers(1));
    client.plans(SQL, "1");
    schema.removeTable("T");
    root.removeTable("T");
    assertThrows(SQLException.class, () -> rows(client.connection, SQL));
  }

  @Test
  void viewsHitUntilTheyOrTheirTablesChange() throws SQLException {
    Consumer<String> define =
        text -> root.add("V", ViewTable.viewMacro(root, text, List.of(), List.of("V"), false));
    define.accept("select * from t where x > 1");
    client.plans("select * from v", "2", "3");
    client.hits("select * from v", "2", "3");
    root.add("T", HeapTable.of("X INTEGER, Y INTEGER", List.<Object[]>of(new Object[] {7, 8})));
    client.plans("select * from v", "7|8");
    root.unwrap(org.apache.calcite.jdbc.CalciteSchema.class).removeFunction("V");
    define.accept("select y from t");
    client.plans("select * from v", "8");
  }

  @Test
  void functionsAndTypesAreLookedUpAgain() throws SQLException {
    String sql = "select f(x), cast(x as mine) from t where x = 3";
    SchemaPlus first = root.add("A", new AbstractSchema());
    first.add("F", ScalarFunctionImpl.create(PlanCacheTest.class, "twice"));
    root.add("MINE", types -> types.createSqlType(SqlTypeName.BIGINT));
    client.connection.setSchema("A");
    client.plans(sql, "6|3");
    client.hits(sql, "6|3");
    root.add("MINE", types -> types.createSqlType(SqlTypeName.DOUBLE));
    client.plans(sql, "6|3.0");
    root.add("A", new AbstractSchema())
        .add("F", ScalarFunctionImpl.create(PlanCacheTest.class, "userPlus"));
    client.plans(sql, "4|3.0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select x from t where x = me()",
        "select x from t where x = me_plus(0)",
        "select x from t where x in (me_plus(0), 9)",
        "select a.x from t a join t b on a.x = b.x where b.x = me_plus(0)",
        "select me_plus(0)",
        "select x from mine",
        "select x from table(mine_from(0))",
        "select x from own",
        "select x from by_thread.t"
      })
  void noUserGetsAnothersRows(String sql) throws SQLException {
    root.add("ME", ScalarFunctionImpl.create(PlanCacheTest.class, "user"));
    root.add("ME_PLUS", ScalarFunctionImpl.create(PlanCacheTest.class, "userPlus"));
    root.add("MINE", new UsersRows(List.of()));
    root.add(
        "MINE_FROM",
        new UsersRows(ScalarFunctionImpl.create(PlanCacheTest.class, "twice").getParameters()));
    root.add("OWN", new UsersTable());
    Map<Integer, Table> tables = Map.of(1, numbers(1), 2, numbers(2));
    root.add(
        "BY_THREAD",
        new AbstractSchema() {
          @Override
          protected Map<String, Table> getTableMap() {
            return Map.of("T", tables.get(user()));
          }
        });
    for (int user : new int[] {1, 1, 2, 2, 1}) {
      USER.set(user);
      assertEquals(List.of(String.valueOf(user)), rows(client.connection, sql));
    }
  }

  @Test
  void theTimeIsReadAtEachExecution() throws SQLException {
    String sql =
        "select a.x from t a, t b where a.x = b.x and extract(year from current_date) - 1969 = b.x";
    for (int year = 0; year < 3; year++) {
      long millis = (year * 365L + 100) * 86_400_000;
      Hook.Closeable clock = Hook.CURRENT_TIME.addThread((Holder<Long> now) -> now.set(millis));
      try (clock) {
        assertEquals(List.of(String.valueOf(year + 1)), rows(client.connection, sql));
      }
    }
    assertTrue(client.last().planCached());
  }

  @Test
  void hooksAndPrepareStepsSeeEveryStatement() throws SQLException {
    client.plans(SQL, "1", "2");
    List<Object> seen = new ArrayList<>();
    Hook.Closeable hook = Hook.CONVERTED.addThread((Consumer<Object>) seen::add);
    try (hook) {
      client.plans(SQL, "1", "2");
      client.plans(SQL, "1", "2");
    }
    assertEquals(2, seen.size());
    client.hits(SQL, "1", "2");
    CalcitePrepare step = new CalcitePrepareImpl() {};
    try (Client own =
        new Client(
                new dev.sieve.Driver().withPrepareFactory(() -> step).connect("jdbc:sieve:", null))
            .with("T", table)) {
      own.plans(SQL, "1", "2");
      own.plans(SQL, "1", "2");
    }
  }

  @Test
  void aTableThatGrowsTenfoldOrLosesAKeyIsPlannedAgain() throws SQLException {
    ChangingTable changing = new ChangingTable();
    root.add("T", changing);
    String sql = "select distinct x from t";
    changing.rows = numbers(1, 2).withStatistic(Statistics.of(2, List.of(ImmutableBitSet.of(0))));
    client.plans(sql, "1", "2");
    changing.rows = numbers(1, 1).withStatistic(Statistics.of(2, List.of()));
    client.plans(sql, "1");
    changing.rows = numbers(1, 1).withStatistic(Statistics.of(19, List.of()));
    client.hits(sql, "1");
    changing.rows = numbers(1, 1).withStatistic(Statistics.of(20, List.of()));
    client.plans(sql, "1");
    changing.rows = HeapTable.of("X VARCHAR", List.<Object[]>of(new Object[] {"a"}));
    client.plans(sql, "a");
  }

  @Test
  void aRemoteTableHitsUntilItIsAltered() throws SQLException {
    String url = "jdbc:h2:mem:planCache";
    try (Connection database = DriverManager.getConnection(url)) {
      database.createStatement().execute("create table r(x int) as select 1");
      root.add(
          "H",
          JdbcSchema.create(
              root, "H", JdbcSchema.dataSource(url, null, null, null), null, "PUBLIC"));
      client.plans("select * from h.r", "1");
      client.hits("select * from h.r", "1");
      database.createStatement().execute("alter table r add y int default 2");
      client.plans("select * from h.r", "1|2");
    }
  }

  @Test
  void manyConnectionsRunOnePlanAtOnce() throws Exception {
    String sql =
        "select upper(cast(a.x as varchar)), count(*) from t a join t b on a.x <= b.x"
            + " where regexp_contains(cast(a.x as varchar), '[12]') group by a.x";
    Callable<Void> task =
        () -> {
          try (Client own = new Client("fun=bigquery").with("T", table)) {
            for (int i = 0; i < 200; i++) {
              assertEquals(List.of("1|3", "2|2"), rows(own.connection, sql));
            }
            assertTrue(own.last().planCached());
          }
          return null;
        };
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try {
      for (Future<Void> done : pool.invokeAll(List.of(task, task, task, task))) {
        done.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** The rows of the thread's user. */
  private record UsersRows(List<FunctionParameter> parameters) implements TableMacro {
    @Override
    public List<FunctionParameter> getParameters() {
      return parameters;
    }

    @Override
    public TranslatableTable apply(List<?> arguments) {
      return new ViewTable(
          Object[].class,
          HeapTable.rowType("X INTEGER"),
          "select x from t where x = " + user(),
          ImmutableList.of(),
          null);
    }
  }

  private static final class UsersTable extends AbstractTable implements TranslatableTable {
    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return HeapTable.rowType("X INTEGER").apply(types);
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
      return new UsersRows(List.of()).apply(List.of()).toRel(context, table);
    }
  }
}
