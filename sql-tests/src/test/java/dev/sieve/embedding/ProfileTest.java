package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.codegen.Executions;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.JoinFigures;
import dev.sieve.profile.NodeFigures;
import dev.sieve.profile.QueryProfile;
import dev.sieve.profile.StorageFigures;
import dev.sieve.runtime.pipeline.Execution;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.calcite.DataContext;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** EXPLAIN ANALYZE and the listener. */
class ProfileTest {
  /** Each of the 100 keys of A is once in B. */
  private static final String JOIN = "select a.v, b.v from a join b on a.k = b.k";

  private final Numbers a = new Numbers(100).keyed(i -> i * 100);
  private final Sink sink = new Sink();
  private final Map<String, Table> tables = Map.of("A", a, "B", new Numbers(10_000), "SINK", sink);
  private final Connection connection;

  ProfileTest() throws SQLException {
    connection = Jdbc.sieve("", tables);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aJoinReportsEveryFigure() throws SQLException {
    QueryProfile profile = Jdbc.profile(connection, JOIN);
    NodeFigures node = Jdbc.figures(profile, "SieveHashJoin");
    JoinFigures join = requireNonNull(node.join());
    assertEquals(JOIN, profile.sql());
    assertEquals(100, profile.rows());
    assertNull(profile.failure());
    assertEquals(10_100, node.rowsIn());
    assertEquals(100, node.rowsOut());
    assertTrue(node.time().toNanos() > 0 && node.time().compareTo(profile.time()) < 0);
    assertNotNull(node.strategy());
    assertEquals("left", join.buildSide());
    assertEquals(100, join.buildRows());
    assertTrue(join.buildBytes() >= 100 * Long.BYTES);
    assertEquals(0.01, join.hitRate());
    assertEquals(1, join.prefiltersBuilt());
    assertEquals(9_900, join.rowsPruned());
  }

  @Test
  void aTableThatStandsTwiceIsCountedOnceInEachPlace() throws SQLException {
    QueryProfile profile = Jdbc.profile(connection, "select * from a x join a y on x.k = y.k");
    assertEquals(200, Jdbc.figures(profile, "SieveHashJoin").rowsIn());
  }

  @Test
  void explainAnalyzeIsThePlanWithTheListenersFigures() throws SQLException {
    String analyzed = Jdbc.value(connection, "explain analyze " + JOIN);
    assertEquals(1, a.opened());
    assertEquals(withoutTimes(Jdbc.profile(connection, JOIN).toString()), withoutTimes(analyzed));
    assertEquals(
        Jdbc.plan(connection, JOIN).replaceAll("\\(.*", "").lines().toList(),
        analyzed
            .replaceAll("(?m)^( *\\| |Total: ).*\n", "")
            .replaceAll("\\(.*", "")
            .lines()
            .toList());
    assertContains(
        analyzed,
        "rows in = 10100, rows out = 100, time = ",
        "ms, estimated rows = ",
        "build side = left, build rows = 100, build bytes = ",
        "keys=[left.K = right.K]",
        "probe hit rate = 1.00%, prefilters built = 1, rows pruned = 9900");
  }

  @Test
  void aJoinThatProbesNoRowHasNoHitRate() throws SQLException {
    assertContains(
        Jdbc.value(connection, "explain analyze " + JOIN + " where a.v < 0"), "hit rate = n/a");
  }

  @Test
  void rowsAreEstimatedOnlyForSomeoneWhoListens() throws SQLException {
    List<QueryProfile> heard = new ArrayList<>();
    try (PreparedStatement before = connection.prepareStatement("select * from b")) {
      connection.unwrap(SieveConnection.class).addListener(heard::add);
      Jdbc.rows(before.executeQuery());
      Jdbc.rows(connection, "select * from b");
    }
    assertEquals(OptionalLong.empty(), heard.get(0).plan().estimatedRows());
    assertEquals(OptionalLong.of(10_000), heard.get(1).plan().estimatedRows());
  }

  @Test
  void aJoinThatSpillsReportsItsPartitionsAndBytes() throws SQLException {
    String sql = "select sum(x.v + y.v) from w x join w y on x.k = y.k";
    Map<String, Table> wide = Map.of("W", new Numbers(100_000).keyed(i -> i * 1_000_003));
    try (Connection small = Jdbc.sieve("sieve.memoryLimit=1m", wide)) {
      QueryProfile profile = Jdbc.profile(small, sql);
      StorageFigures storage = requireNonNull(Jdbc.figures(profile, "SieveHashJoin").storage());
      assertTrue(storage.partitions() > 1 && storage.bytesSpilled() > 0);
      assertEquals(storage.bytesSpilled(), profile.bytesSpilled());
      assertContains(
          profile.toString(),
          "layout = spilled, partitions = " + storage.partitions() + ", bytes spilled = ");
    }
    assertEquals(0, Jdbc.profile(connection, JOIN).bytesSpilled());
  }

  @Test
  void aFilterReportsItsRowsAndStrategy() throws SQLException {
    NodeFigures filter =
        Jdbc.figures(
            Jdbc.profile(connection, "select v from b where k in (3, 50, 7000, 20000)"),
            "SieveFilter");
    assertEquals(10_000, filter.rowsIn());
    assertEquals(3, filter.rowsOut());
    assertNotNull(filter.strategy());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EXPLAIN ANALYZE ",
        "\n\t Explain\r\n  aNaLyZe\n",
        "-- why so slow?\n/* two\nlines */ explain /**/ analyze /* now */"
      })
  void theKeywordsMayBeWrittenAnyWay(String keywords) throws SQLException {
    assertContains(Jdbc.value(connection, keywords + JOIN), "Total: rows = 100,");
  }

  @Test
  void theKeywordsMeanNothingInACommentOrAString() throws SQLException {
    assertEquals(
        "*/ explain analyze",
        Jdbc.value(connection, "/* explain analyze */ values '*/ explain analyze'"));
  }

  @Test
  void aPreparedOneRunsAfreshWithEachSetOfParameters() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("explain analyze " + JOIN + " where a.v < ?")) {
      assertEquals("PLAN", statement.getMetaData().getColumnLabel(1));
      assertEquals(0, a.opened());
      for (int bound : new int[] {7, 3}) {
        statement.setLong(1, bound);
        assertContains(
            Jdbc.rows(statement.executeQuery()).get(0),
            "build rows = " + bound + ",",
            "Total: rows = " + bound + ",");
      }
    }
  }

  @Test
  void errorsKeepTheirPositions() {
    SQLException e =
        assertThrows(
            SQLException.class, () -> Jdbc.rows(connection, "explain\nanalyze select nope from a"));
    assertContains(e.getMessage(), "line 2, column 16");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "insert into sink select k from a",
        "alter system set x = 1",
        "explain plan for " + JOIN
      })
  void onlyAQueryIsRun(String sql) {
    SQLException e =
        assertThrows(SQLException.class, () -> Jdbc.rows(connection, "explain analyze " + sql));
    assertContains(e.getMessage(), "takes only a query");
    assertEquals(0, a.opened());
    assertEquals(List.of(), sink.rows);
  }

  @Test
  void itSaysWhyCalciteKeptAJoinOrAPredicate() throws SQLException {
    assertContains(
        Jdbc.value(
            connection, "explain analyze select * from a x join a y on array[x.k] = array[y.k]"),
        "Left to Calcite: join on ",
        "does not hash keys of this type");
    String sql = "explain analyze " + JOIN + " where a.v in (1, 5, 9)";
    for (String setting : List.of("sieve.enabled", "sieve.joins", "sieve.lists")) {
      try (Connection off = Jdbc.sieve(setting + "=false", tables)) {
        assertContains(
            Jdbc.value(off, sql), "Left to Calcite: ", setting + " is false", "rows = 3");
      }
    }
  }

  @Test
  void aListenerHearsOnceOfEveryKindOfEnd() throws SQLException {
    List<QueryProfile> heard = new ArrayList<>();
    try (PreparedStatement early = connection.prepareStatement(JOIN);
        Statement statement = connection.createStatement()) {
      connection.unwrap(SieveConnection.class).addListener(heard::add);
      early.executeQuery().close();
      assertEquals(
          100, statement.executeUpdate("insert into sink select a.k from a join b on a.k = b.k"));
      assertEquals(List.of("100"), Jdbc.rows(statement.executeQuery("select count(*) from a")));
      IllegalStateException broken = new IllegalStateException("disk");
      a.beforeRow(
          row -> {
            throw broken;
          });
      assertThrows(SQLException.class, () -> statement.executeQuery(JOIN));
      assertSame(broken, heard.get(3).failure());
    }
    assertEquals(4, heard.size());
    assertEquals(100, Jdbc.figures(heard.get(1), "SieveHashJoin").rowsOut());
  }

  @Test
  void aFailingListenerHarmsNeitherTheQueryNorOtherListeners() throws SQLException {
    connection
        .unwrap(SieveConnection.class)
        .addListener(
            profile -> {
              throw new IllegalStateException("a listener that fails on purpose");
            });
    assertEquals(100, Jdbc.profile(connection, JOIN).rows());
  }

  @Test
  void nothingIsCountedWhenNoOneAsks() throws SQLException {
    List<Boolean> counting = new ArrayList<>();
    class Spy extends AbstractTable implements ScannableTable {
      @Override
      public RelDataType getRowType(RelDataTypeFactory types) {
        return a.getRowType(types);
      }

      @Override
      public Enumerable<@Nullable Object[]> scan(DataContext root) {
        counting.add(
            ((Execution) requireNonNull(root.get(Executions.VARIABLE))).stats(0).enabled());
        return a.scan(root);
      }
    }
    connection.unwrap(CalciteConnection.class).getRootSchema().add("A", new Spy());
    Jdbc.rows(connection, JOIN);
    Jdbc.profile(connection, JOIN);
    Jdbc.rows(connection, JOIN);
    assertEquals(List.of(false, true, false), counting);
  }

  private static String withoutTimes(String text) {
    return text.replaceAll("[0-9.]+ ms", "");
  }
}
