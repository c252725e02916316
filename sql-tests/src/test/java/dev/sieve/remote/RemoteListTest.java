package dev.sieve.remote;

import static dev.sieve.embedding.Jdbc.assertContains;
import static dev.sieve.remote.Federation.list;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import dev.sieve.Sieve;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists on remote columns, within a database's limits and past them. */
class RemoteListTest {
  private static final String SCRIPT = Federation.SALES + ";" + Federation.TYPES;

  /** Strings that would end a literal or start a comment, or that are not ASCII. */
  static final List<String> AWKWARD =
      List.of(
          "it's",
          "''",
          "a\\",
          "\\' or 1=1 --",
          "--",
          "/* x",
          "?",
          "{d '2020'}",
          "%s",
          "a\nb",
          "\u00e9\u4e2d",
          "\"");

  private static Federation db;
  private static Federation small;

  @BeforeAll
  static void open() throws SQLException {
    db = new Federation("", SCRIPT);
    small =
        new Federation(
            "sieve.remoteListLimit=40;sieve.remoteParameterLimit=30;sieve.remoteSqlLimit=1000",
            SCRIPT);
  }

  @AfterAll
  static void close() throws SQLException {
    db.close();
    small.close();
  }

  static Stream<Arguments> typedLists() {
    return Stream.of(
        typed("c", "'ab'", "1", i -> "'z" + i + "'"),
        typed("ci", "'abc'", "3", i -> "'z" + i + "'"),
        typed(
            "ts",
            "timestamp '2024-03-10 02:30:00.123'",
            "2",
            i -> "timestamp '" + (1000 + i) + "-01-01 00:00:00'"),
        typed(
            "ts",
            "timestamp '2024-03-10 02:30:00.123456'",
            "1",
            i -> "timestamp '" + (1000 + i) + "-01-01 00:00:00'"),
        typed("d", "date '2024-03-11'", "2", i -> "date '" + (1000 + i) + "-01-01'"),
        typed("w", "1.5", "1", i -> i + ".25"),
        typed("fl", "0.1", "1", i -> i + ".25"),
        typed("u", "'" + new UUID(0, 2) + "'", "2", i -> "'" + new UUID(7, i) + "'"));
  }

  private static Arguments typed(
      String column, String item, String answer, java.util.function.IntFunction<Object> filler) {
    return Arguments.of(column, item, answer, filler);
  }

  @ParameterizedTest(name = "{0} in ({1}, ...)")
  @MethodSource("typedLists")
  void theLengthDoesNotChangeTheAnswer(
      String column, String item, String answer, java.util.function.IntFunction<Object> filler)
      throws SQLException {
    for (int length : new int[] {2, 25, 1_001}) {
      String sql =
          "select sum(id) from r.ty where "
              + column
              + " in "
              + list(length, i -> i == 0 ? item : filler.apply(i));
      assertEquals(answer, db.rows(sql), length + " items");
      assertEquals(1, db.pulled());
    }
  }

  @Test
  void aShortListGoesAsAList() throws SQLException {
    assertEquals("20", db.rows("select count(*) from r.fact where cust in (1, 2)"));
    assertContains(Iterables.getOnlyElement(db.sent()), "CUST IN (1, 2)");
  }

  /** Calcite's own converter makes a union of one-row queries of these items. */
  @Test
  void aListFromCalcitesConverterGoesAsAList() throws Exception {
    SchemaPlus root = db.connection().unwrap(CalciteConnection.class).getRootSchema();
    Planner planner =
        Frameworks.getPlanner(
            Frameworks.newConfigBuilder().defaultSchema(root).programs(Sieve.program()).build());
    String sql = "select id from r.fact where cust in " + list(30, i -> "?");
    RelNode logical = planner.rel(planner.validate(planner.parse(sql))).project();
    RelNode plan =
        planner.transform(0, logical.getTraitSet().replace(EnumerableConvention.INSTANCE), logical);
    assertContains(plan.explain(), "SieveRemoteScan", "IN (?0, ?1, ");
  }

  @Test
  void aListGoesWithItsProjectionGroupingAndLimit() throws SQLException {
    String sql =
        "select cust, sum(amount) from r.fact where cust in "
            + list(2_000, i -> 3 * i)
            + " group by cust order by 2 desc, 1 limit 3";
    assertEquals(db.rowsInDatabase(sql), db.rows(sql));
    assertEquals(3, db.pulled());
    assertFalse(Iterables.getOnlyElement(db.sent()).contains("CODE"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cust = any (?)",
        "cust = any (cast(? as integer array))",
        "cust in (select * from unnest(?))"
      })
  void anArrayParameterIsSentAnewForEachExecution(String predicate) throws SQLException {
    String sql = "select count(*) from r.fact where " + predicate;
    try (PreparedStatement statement = db.connection().prepareStatement(sql)) {
      for (int length : new int[] {3, 0, 50}) {
        statement.setObject(1, IntStream.range(0, length).toArray());
        ResultSet result = statement.executeQuery();
        assertTrue(result.next());
        assertEquals(10 * length, result.getInt(1));
        assertFalse(result.next());
      }
    }
    assertEquals("20", db.rows(sql, List.of(1, 2)));
    assertEquals(1, db.pulled());
  }

  @Test
  void listsKeepSqlsRulesForNull() throws SQLException {
    assertEquals("5000", db.rows("select count(*) from r.fact where cust <> all (?)", List.of()));
    assertEquals(
        "0", db.rows("select count(*) from r.fact where cust <> all (?)", Arrays.asList(1, null)));
    assertEquals("4950", db.rows("select count(*) from r.fact where cust not in (?)", 1.5));
    assertEquals("20", db.rows("select count(*) from r.fact where cust = any (array[1, 2, null])"));
    String rows =
        "select count(*) from r.fact where id < 200 and (cust, id) not in "
            + list(30, i -> i == 0 ? "(null, 7)" : "(" + i + ", " + (98 + i) + ")");
    assertEquals("198", db.rows(rows));
    assertEquals(1, db.pulled());
  }

  @Test
  void valuesReachTheDatabaseUnchanged() throws SQLException {
    assertEquals(
        "1",
        db.rows("select id from r.ty where u = any (?)", (Object) new UUID[] {new UUID(0, 1)}));
    assertEquals(
        "2",
        db.rows(
            "select id from r.ty where w = any (?)",
            List.of(new BigDecimal("12345678901234567890.5"))));
    assertEquals("1", db.rows("select id from r.ty where fl = any (?)", List.of(0.1f, 7f)));
    assertEquals("1", db.rows("select id from r.ty where c in (?, ?)", "ab", "zz"));
    assertEquals(
        "1",
        db.rows(
            "select id from r.ty where ts = any (?)",
            List.of(LocalDateTime.parse("2024-03-10T02:30:00.123456"))));
  }

  @Test
  void textStaysText() throws SQLException {
    try (Federation texts = new Federation("", "create table t(id int, s varchar(30))")) {
      for (int i = 0; i < AWKWARD.size(); i++) {
        texts.runInDatabase(
            "insert into t values (" + i + ", '" + AWKWARD.get(i).replace("'", "''") + "')");
      }
      for (int i = 0; i < AWKWARD.size(); i++) {
        assertEquals(
            "" + i,
            texts.rows("select id from r.t where s = any (?)", List.of(AWKWARD.get(i), "none")));
        assertFalse(texts.sent().get(0).contains("\\"), "a backslash is bound");
      }
    }
  }

  @Test
  void aListIsSplitWithinOneStatement() throws SQLException {
    String sql = "select count(*) from r.fact where cust not in " + list(100, i -> 2 * i);
    assertEquals(small.rowsInDatabase(sql), small.rows(sql));
    assertEquals(
        3, Splitter.on(" IN (").splitToList(Iterables.getOnlyElement(small.sent())).size() - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from r.fact where id in %s and cust < 100 order by id",
        "select count(*), sum(amount) from r.fact where id in %s",
        "select region, count(*) from r.fact f join r.dim d on d.cust = f.cust where id in %s group by region order by 1",
        "select count(*) from r.fact where id in %s and cust in (select k from r.tiny)"
      })
  void aListPastTheLimitsGoesInSeveralStatements(String query) throws SQLException {
    String sql = query.formatted(list(600, i -> 7 * (i % 500)));
    assertEquals(small.rowsInDatabase(sql), small.rows(sql));
    assertTrue(
        small.sent().size() > 1 && small.sent().stream().allMatch(sent -> sent.length() <= 1_000),
        small.sent().toString());
    assertTrue(small.pulled() <= 1_000, small.pulled() + " rows");
  }

  @Test
  void anArrayGoesWholeWheneverItFits() throws SQLException {
    String sql = "select count(*) from r.fact where id = any (?)";
    assertContains(small.plan(sql), "SieveRemoteChoice");
    assertEquals("5", small.rows(sql, IntStream.range(0, 5).toArray()));
    assertEquals(1, small.pulled());
    assertEquals("900", small.rows(sql, IntStream.range(0, 900).toArray()));
    assertEquals(900, small.pulled());
    assertFalse(db.plan(sql).contains("SieveRemoteChoice"), "H2 takes an array of any length");
  }

  @Test
  void aRowThatMatchesInTwoStatementsComesOnce() throws SQLException {
    List<String> items = new ArrayList<>(List.of("abc"));
    IntStream.range(0, 100).forEach(i -> items.add("\u00e9" + i));
    items.add("ABC");
    assertEquals("2|3", small.rows("select count(*), sum(id) from r.ty where ci = any (?)", items));
    assertEquals(4, small.pulled());
  }

  @Test
  void aSubQueryPastTheLimitsKeepsItsDuplicates() throws SQLException {
    small.addKeys("CODES", "VARCHAR(20)", List.of("c7", "c8", "c14"));
    String sql =
        "select count(*) from codes where k in (select code from r.fact where id = any (?))";
    assertEquals("2", small.rows(sql, IntStream.range(0, 600).map(i -> 7 * i).toArray()));
    assertEquals("1", small.rows(sql, List.of(8)));
  }

  @Test
  void integersPastTheLimitsAreComparedLocally() throws SQLException {
    String sql =
        "select count(*) from r.fact where code like 'c1%' and cust not in "
            + list(400, i -> 3 * i);
    assertEquals(small.rowsInDatabase(sql), small.rows(sql));
    assertContains(Iterables.getOnlyElement(small.sent()), "LIKE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from r.ty where ci not in %s",
        "select ci from r.ty where v in %s group by ci"
      })
  void textPastTheLimitsIsRefused(String query) {
    String sql = query.formatted(list(300, i -> "'z" + i + "'"));
    SQLException error = assertThrows(SQLException.class, () -> small.rows(sql));
    assertContains(
        Throwables.getRootCause(error).getMessage(),
        "too large",
        "sieve.remoteSqlLimit allows 1,000");
    assertEquals(List.of(), small.sent());
  }
}
