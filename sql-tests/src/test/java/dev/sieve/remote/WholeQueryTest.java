package dev.sieve.remote;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.H2SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query of one database goes there as one statement, and has that database's answer. */
class WholeQueryTest {
  private static Federation db;

  @BeforeAll
  static void open() throws SQLException {
    db = new Federation("", Federation.SALES + ";" + Federation.TYPES);
    db.addKeys("LOC", "INTEGER", List.of(1, 2, 7, 14));
    db.addDatabase("PLAIN", Federation.SALES, new SqlDialect(H2SqlDialect.DEFAULT_CONTEXT));
    db.addDatabase("PG", Federation.SALES, PostgresqlSqlDialect.DEFAULT);
    db.connection()
        .unwrap(CalciteConnection.class)
        .getRootSchema()
        .add("TWICE", ScalarFunctionImpl.create(Twice.class, "eval"));
  }

  @AfterAll
  static void close() throws SQLException {
    db.close();
  }

  /** A function that no database has. */
  public static final class Twice {
    public static int eval(int x) {
      return 2 * x;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*), sum(amount) from r.fact where cust in (select k from r.tiny)",
        "select count(*) from r.dim where cust not in (select cust from r.fact where id < 99)",
        "select count(*) from r.dim where cust not in (select cust from r.fact where id < 100)",
        "select count(*) from r.dim where (cust, region) not in (select k, k from r.tiny)",
        "select k, k in (select cust from r.fact where id between 70 and 99) from r.tiny order by k",
        "select count(*) from r.tiny t where not exists (select 1 from r.fact f where f.cust = t.k and f.amount > 90)",
        "select count(*) from r.tiny t where exists (select 1 from r.dim d where d.cust = t.k and exists (select 1 from r.fact f where f.cust = d.cust and f.id > 40 * t.k))",
        "select count(*) from r.tiny t where exists (select 1 from r.fact f where f.cust = t.k group by f.cust having sum(amount) > 480)",
        "select k, (select max(id) from r.fact f where f.cust = t.k) from r.tiny t order by 2 desc limit 3",
        "select k, (select id from r.fact f where f.cust = t.k order by amount, id limit 1) from r.tiny t order by k",
        "select count(*) from r.fact f where cust < 9 and amount >= (select avg(amount) from r.fact g where g.cust = f.cust)",
        "select region from r.dim d group by region having count(*) > (select count(*) + 48 from r.tiny where k / 10 = d.region) order by 1",
        "select count(*) from r.tiny t where (exists (select 1 from r.dim d where d.cust = 9 * t.k)) is not false",
        "select count(*) from r.dim where cust > all (select k from r.tiny)",
        "select count(*), count(x) from r.dim d left join (select k, 1 as x from r.tiny where k > 7) t on t.k = d.cust",
        "select count(*), count(k) from r.tiny t right join r.dim d on t.k = d.cust and d.region in (select k from r.tiny)",
        "select count(*) from r.tiny t join r.fact f on f.code like 'c1%' and f.cust = t.k + 1",
        "select count(*) from (select cust, region from r.dim union select k, 0 from r.tiny) where cust in (select k from r.tiny)",
        "select k from r.tiny t where exists (select 1 from r.fact f where f.cust = t.k having max(amount) > 90) order by k",
        "select * from (select k from r.tiny where k in (select cust from r.dim) order by k desc limit 5) t where k > 110 order by k",
        "select count(*) from r.fact join (values (1, 'c501'), (2, 'c502')) v(a, b) on cust = a and code = b",
        "select sum(id) from r.ty a where ts in (select max(ts) from r.ty b where b.id / 3 = a.id / 3)",
        "select sum(id) from r.ty a where id in (select max(id) from r.ty b where b.ci = a.ci)",
        "select sum(id) from r.ty where c in (select v from r.ty)",
        "select sum(id) from r.ty where w in (select id from r.ty)",
        "select sum(id) from r.ty where ci in (select code from r.fact union all select 'abc' from r.tiny) or ci = 'X'"
      })
  void goesAsOneStatement(String sql) throws SQLException {
    String rows = db.rows(sql);
    assertEquals(db.rowsInDatabase(sql), rows);
    assertEquals(1, db.sent().size(), db.sent().toString());
    assertEquals(Splitter.on(' ').splitToList(rows).size(), db.pulled());
    assertEquals(0, db.openConnections());
  }

  @Test
  void writesSubQueriesAsSubQueries() throws SQLException {
    String sql =
        "select k from r.tiny t where not exists (select 1 from r.fact f where f.cust = t.k)";
    assertContains(db.plan(sql), "SieveRemoteScan");
    assertEquals("", db.rows(sql));
    assertEquals(
        List.of(
            "SELECT t0.K FROM TINY AS t0 WHERE NOT EXISTS (SELECT 1 FROM FACT AS t1 WHERE t1.CUST = t0.K)"),
        db.sent());
  }

  @Test
  void writesAPlainQueryToo() throws SQLException {
    String plan = db.plan("select cust from r.dim where region = 3 order by cust");
    assertContains(plan, "SieveRemoteScan");
    assertFalse(plan.contains("Jdbc"), plan);
  }

  /** H2's own IN may take an item with a NULL as unknown, though its other field differs. */
  @Test
  void notInOfRowsKeepsSqlsRulesForNull() throws SQLException {
    assertEquals(
        "499",
        db.rows(
            "select count(*) from r.dim where (region, cust) not in (select cust, id from r.fact where id = 99)"));
    assertEquals(1, db.pulled());
  }

  @Test
  void theUserIsTheDatabases() throws SQLException {
    String sql = "select current_user, k from r.tiny where k = 7";
    assertEquals(db.rowsInDatabase(sql), db.rows(sql));
  }

  @Test
  void leavesMeasuresToCalcite() throws SQLException {
    try (Federation measured =
        new Federation("fun=calcite;conformance=LENIENT", Federation.SALES)) {
      assertEquals(
          "0|50 1|50",
          measured.rows(
              "select region, aggregate(n) from (select region, count(*) as measure n from r.dim where region in (0, 1)) group by region order by region"));
    }
  }

  /** The UNNEST makes the sub-query run again for each outer row. */
  @ParameterizedTest
  @CsvSource({"INTEGER, id, 2", "DATE, d, 19793"})
  void aSubQueryThatRunsForEachRowIsSentTheOuterValue(String type, String column, int key)
      throws SQLException {
    db.addKeys("OUTER_" + type, type, Arrays.asList(key, null, key + 7));
    assertEquals(
        "2 null null",
        db.rows(
            "select (select max(x) from (select id from r.ty where "
                + column
                + " = k) t, unnest(array[t.id]) u(x)) from outer_"
                + type));
    assertEquals(1, db.pulled());
  }

  @Test
  void aLocalWindowPullsOnlyItsColumns() throws SQLException {
    assertEquals(
        "1 2 3",
        db.rows(
            "select row_number() over (order by id) from r.ty where id in (select cust from r.dim) order by 1"));
    assertContains(Iterables.getOnlyElement(db.sent()), "SELECT t0.ID FROM TY");
  }

  /** Calcite's planner fails on a window that its adapter could send. */
  @ParameterizedTest
  @CsvSource({"count(region), 3, 1", "count(distinct region * 0), 1, 3", "avg(region), 1, 3"})
  void aWindowOverOneTableGoesWhereItCanRun(String function, String value, int pulled)
      throws SQLException {
    assertEquals(
        value,
        db.rows(
            "select " + function + " over () from plain.dim where cust < 3 order by 1 limit 1"));
    assertEquals(pulled, db.pulled());
  }

  @Test
  void keepsGroupingSetsOnTwoCopiesOfAColumn() throws SQLException {
    String sql =
        "select count(a), count(b) from (select a, b from (select cust a, %s b from pg.dim where cust = 1) group by rollup (a, b))";
    assertContains(db.plan(String.format(sql, "region")), "GROUPING SETS");
    assertEquals("2|1", db.rows(String.format(sql, "cust")));
  }

  /** PostgreSQL would take it for text. */
  @Test
  void sendsNoCaseWhoseResultsAreAllNull() throws SQLException {
    String sql =
        """
        select count(*) from r.tiny a full join r.dim b
          on a.k = b.cust and a.k in (select k from r.tiny where k > b.region)
        where b.cust >= case when b.region > 3 then a.k else -a.k end or b.cust < 5""";
    db.rows(sql);
    assertContains(db.sent().toString(), "CUST >= NULL");
  }

  @Test
  void comparesAColumnOfRowsItself() throws SQLException {
    assertEquals(
        "1",
        db.rows(
            "select count(*) from r.dim where cust < 3 and (cust, 1) in (select row(cust, cust) from r.dim where cust < 3)"));
  }

  @Test
  void cutsAnAverageOfIntegersAsCalciteDoes() throws SQLException {
    assertEquals(
        "66|-66",
        db.rows("select avg(k), avg(-k) from r.tiny where k in (select cust from r.dim)"));
  }

  @Test
  void aStatisticGoesAsTheDatabasesOwnFunction() throws SQLException {
    assertEquals(
        "41|1715|-1715",
        db.rows("select stddev(k + 2000000000), variance(k), covar_samp(k, -k) from r.tiny"));
    assertEquals(1, db.pulled());
  }

  @Test
  void aSumThatOutgrowsItsTypeIsAnError() {
    SQLException error =
        assertThrows(SQLException.class, () -> db.rows("select sum(k + 2000000000) from r.tiny"));
    assertEquals("22003", error.getSQLState());
    assertContains(error.getMessage(), "CAST(... AS BIGINT)");
    assertEquals(0, db.openConnections());
  }

  /** H2 refuses an outer column in a derived table, so the sub-query goes as joins. */
  @Test
  void unnestsWhatTheDatabaseWouldRefuse() throws SQLException {
    assertEquals(
        "1",
        db.rows(
            "select count(*) from r.tiny t where 2 = (select count(*) from (select distinct region from r.dim d where d.cust <= t.k / 7) x)"));
    assertEquals(1, db.pulled());
  }

  @Test
  void sendsJoinsToAnUnknownDatabase() throws SQLException {
    assertEquals(
        "480",
        db.rows(
            "select count(*) from plain.dim d where not exists (select 1 from plain.tiny where k = d.cust)"));
    String sent = Iterables.getOnlyElement(db.sent());
    assertContains(sent, "JOIN");
    assertFalse(sent.contains("EXISTS"), sent);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "select count(*) from r.fact f join loc l on l.k = f.cust where f.cust in (select k from r.tiny); 20; IN (SELECT",
        "select count(*) from loc l, r.dim d where l.k = d.cust and exists (select 1 from r.tiny t where t.k = d.cust); 2; EXISTS (SELECT",
        "select count(*) from r.dim d where cust in (select k from loc) or cust in (select k from r.tiny); 22; IN (SELECT",
        "select count(*) from r.ty where timestampdiff(day, ts, timestamp '2024-03-12 12:00:00') = 2 and id > 1; 2; ID > 1",
        "select count(*) from r.dim d where twice(cust) < 30 and cust in (select k from r.tiny); 3; IN (SELECT",
        "select sum((select count(*) from r.ty b where b.ci = a.ci)) from r.ty a join loc on k = id; 4; (SELECT COUNT(*)",
        "select count(*) from r.ty a join loc on k = id where ts = (select max(ts) from r.ty); 1; (SELECT MAX(",
        "select sum(case when ci = 'abc' then k end) from loc join r.ty on k = id; 3; = 'abc'",
        "select count(k) from r.ty left join loc on k = id and ci = 'abc'; 2; = 'abc'",
        "select count(*) from loc join r.ty on k = id where ci = 'abc' or k = 7; 2; = 'abc'"
      })
  void sendsOneDatabasesPredicatesFromAMixedQuery(String sql, String answer, String part)
      throws SQLException {
    assertEquals(answer, db.rows(sql));
    assertContains(Iterables.getOnlyElement(db.sent()), part);
  }

  /** Above the join, the predicate also sees the rows that the join has extended with NULLs. */
  @Test
  void keepsAPredicateAboveAnOuterJoin() throws SQLException {
    assertEquals(
        "2",
        db.rows(
            "select count(*) from loc left join r.ty on k = id where not exists (select 1 from r.dim where cust = id)"));
  }

  @Test
  void keepsASubQueryThatMayFailBehindItsJoin() throws SQLException {
    assertEquals(
        "0",
        db.rows(
            "select count((select id from r.fact f where f.id < 2 * d.region - 14)) from r.dim d join loc on k = cust"));
  }

  @Test
  void aTimeoutReachesTheDatabase() throws SQLException {
    try (Statement statement = db.connection().createStatement()) {
      statement.setQueryTimeout(1);
      String sql =
          "select count(*) from r.fact a, r.fact b, r.fact c where a.id + b.id + c.id in (select k - 999 from r.tiny)";
      SQLException error =
          assertThrows(SQLException.class, () -> statement.executeQuery(sql).next());
      assertEquals("57014", error.getSQLState());
    }
    assertEquals(0, db.openConnections());
  }
}
