package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.sieve.data.HeapTable;
import dev.sieve.profile.QueryProfile;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How a join reads inputs that block, fail, reuse their values or are not the size that they say.
 */
class JoinInputsTest {
  private final Numbers a = new Numbers(10);
  private final Numbers b = new Numbers(50_000);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from %s where k in (select 1 / (v - v) from b)",
        "select * from %s where k not in (select 1 / (v - v) from b)",
        "select k in (select 1 / (v - v) from b) from %s",
        "select (select max(1 / (v - v)) from b) from %s",
        "select * from %s where k > (select max(1 / (v - v)) from b)",
        "select * from %s x where exists (select 1 from b where 1 / (b.v - b.v) = x.k)"
      })
  void anEmptyOuterInputRaisesNoErrorOfItsSubQuery(String sql) throws SQLException {
    try (Connection sieve = connect()) {
      assertEquals(List.of(), Jdbc.rows(sieve, sql.formatted("(select * from a where v < 0)")));
      assertEquals(
          List.of(), Jdbc.rows(sieve, sql.formatted("(select k from b where v < 0 group by k)")));
      assertThrows(Exception.class, () -> Jdbc.rows(sieve, sql.formatted("a")));
    }
  }

  @Test
  void anEmptyOuterInputDoesNotOpenItsSubQuery() throws SQLException {
    try (Connection sieve = Jdbc.sieve("", Map.of("A", a, "B", new Numbers(0)))) {
      assertEquals(List.of(), Jdbc.rows(sieve, "select * from b where k not in (select k from a)"));
      assertEquals(0, a.opened());
    }
  }

  /** Reading a third row of {@code q} stands for waiting for ever. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select q.k from q join b on q.k = b.k",
        "select q.k from b join q on q.k = b.k",
        "select q.k from q left join b on q.k = b.k and q.v <= b.v",
        "select k from q where k in (select k from b)",
        "select k from q where not exists (select 1 from b where b.k = q.k - 100000)",
        "select q.k from q, a where q.k + a.k < 2 * q.k + 1 and a.k = 0"
      })
  void readyRowsDoNotWaitForASourceThatBlocks(String sql) throws SQLException {
    Numbers queue = new Numbers(100).withStatistics(false);
    queue.beforeRow(row -> assertTrue(row < 2, "it waits for a row that may never come"));
    try (Connection sieve = Jdbc.sieve("", Map.of("Q", queue, "A", a, "B", b));
        Statement statement = sieve.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertTrue(rows.next());
      assertTrue(rows.next());
      assertEquals(1, rows.getLong(1));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select x.q from (select k, 10 / (5 - v) q from a) x left join b on x.k = b.k and x.q + b.v > 0",
        "select a.k from a left join (select * from a) y on a.k = y.k and 10 / (10 - a.v - y.v) > 0",
        "select a.k from a left join a y on a.k <= y.k and 10 / (10 - a.v - a.v + y.v - y.v) > 0 and a.v >= y.v",
        "select k from a where exists (select 1 from a y where y.k = a.k and 10 / (10 - a.v - y.v) > 0)"
      })
  void anErrorComesAfterTheRowsBeforeIt(String sql) throws SQLException {
    HeapTable list =
        HeapTable.of(
            a::getRowType, LongStream.range(0, 10).mapToObj(i -> new Object[] {i, i}).toList());
    try (Connection sieve = Jdbc.sieve("", Map.of("A", list, "B", b));
        Statement statement = sieve.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      for (int i = 0; i < 5; i++) {
        assertTrue(rows.next());
      }
      Exception e = assertThrows(Exception.class, rows::next);
      assertEquals(ArithmeticException.class, Throwables.getRootCause(e).getClass());
    }
  }

  @Test
  void aSemiJoinRaisesNoErrorOfAPairAfterItsFirstMatch() throws SQLException {
    try (Connection sieve = connect()) {
      assertEquals(
          "10",
          Jdbc.value(
              sieve,
              "select count(*) from a where exists (select 1 from b where b.v < 9 and (a.v + b.v) / (2 - b.v) >= a.v / 2 and b.v > 0)"));
    }
  }

  @Test
  void aNestedLoopReadsEachInputOnce() throws SQLException {
    Numbers c = new Numbers(7);
    try (Connection sieve = Jdbc.sieve("", Map.of("A", a, "C", c))) {
      assertEquals("25", Jdbc.value(sieve, "select count(*) from a left join c on a.k < c.k"));
      assertEquals(List.of(1, 1), List.of(a.opened(), c.opened()));
    }
  }

  @Test
  void aRecursiveStepSeesTheCurrentRowsOfItsWorkTable() throws SQLException {
    try (Connection sieve = connect()) {
      for (String step :
          List.of(
              "r join a on a.k = r.n",
              "a join r on a.k = r.n",
              "r where n in (select k from a)",
              "r join a on a.k >= r.n and a.k <= r.n")) {
        assertEquals(
            "55",
            Jdbc.value(
                sieve,
                "with recursive r(n) as (values (cast(0 as bigint)) union all select r.n + 1 from "
                    + step
                    + ") select sum(n) from r"),
            step);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "o join b on o.k = b.k",
        "b join o on o.k = b.k",
        "o where k in (select k from b)",
        "o left join b on o.k = b.k and b.v > 1"
      })
  void aReusedObjectOfTheHostIsNotKept(String from) throws SQLException {
    try (Connection sieve = Jdbc.sieve("", Map.of("O", new Reusing(), "B", b))) {
      assertEquals(
          List.of("0", "1", "2"), Jdbc.rows(sieve, "select cast(o.x as varchar) from " + from));
    }
  }

  @Test
  void aBuildThatProvesFarLargerThanPromisedSwapsSides() throws SQLException {
    HeapTable stale =
        HeapTable.of(
                a::getRowType,
                LongStream.range(0, 200_000).mapToObj(i -> new Object[] {i, i}).toList())
            .withStatistic(Statistics.of(3, List.of()));
    try (Connection sieve = Jdbc.sieve("", Map.of("A", a, "S", stale))) {
      QueryProfile profile =
          Jdbc.profile(sieve, "select sum(a.v + s.v) from a join s on a.k = s.k");
      assertEquals(10, requireNonNull(Jdbc.figures(profile, "SieveHashJoin").join()).buildRows());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select x.v from s x join b on x.k = b.k order by x.v",
        "select x.v, b.v from s x left join b on x.k = b.k + 20000 order by x.v"
      })
  void aSpilledJoinKeepsAPromisedOrder(String sql) throws SQLException {
    HeapTable sorted =
        HeapTable.of(
                a::getRowType,
                LongStream.range(0, 40_000)
                    .mapToObj(i -> new Object[] {i * 7919 % 60_000 * 1000, i})
                    .toList())
            .withStatistic(Statistics.of(40_000, List.of(), List.of(RelCollations.of(1))));
    Map<String, Table> tables = Map.of("S", sorted, "B", b.keyed(i -> i * 1000));

    try (Connection roomy = Jdbc.sieve("", tables);
        Connection tight = Jdbc.sieve("sieve.memoryLimit=128k", tables)) {
      assertContains(Jdbc.value(tight, "explain analyze " + sql), "order=[left]", "spilled");
      assertEquals(Jdbc.rowsInOrder(roomy, sql), Jdbc.rowsInOrder(tight, sql));
    }
  }

  private Connection connect() throws SQLException {
    return Jdbc.sieve("", Map.of("A", a, "B", b));
  }

  /** Gives one object, with a new value, in each of three rows. */
  private static final class Reusing extends AbstractTable implements ScannableTable {
    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return types.builder().add("K", SqlTypeName.BIGINT).add("X", SqlTypeName.ANY).build();
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext root) {
      AtomicLong value = new AtomicLong();
      return Linq4j.asEnumerable(List.of(0L, 1L, 2L))
          .select(
              key -> {
                value.set(key);
                return new Object[] {key, value};
              });
    }
  }
}
