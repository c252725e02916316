package dev.sieve.remote;

import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import dev.sieve.arrow.ArrowTable;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The keys of a join's small side travel to its remote side. */
class JoinKeysTest {
  private static final String LOCAL = "(values 1, 7, 14, 99, 600) loc(k)";

  private static Federation db;

  @BeforeAll
  static void open() throws SQLException {
    db = new Federation("sieve.remoteKeyLimit=100", Federation.SALES + ";" + Federation.TYPES);
    db.addDatabase("S", "create table vip(k int); insert into vip values 1, 7, 14, 99, 600", null);
    db.addKeys("LOC", "INTEGER", List.of(1, 7, 14, 99, 600));
    db.addKeys("WIDE", "BIGINT", List.of(7L, 1L << 40));
    db.addKeys("NOBODY", "INTEGER", List.of());
    db.addKeys("HOLED", "INTEGER", Arrays.asList(600, null));
    db.addKeys("MANY", "BIGINT", LongStream.range(0, 200).mapToObj(i -> 1_000 + 2 * i).toList());
  }

  @AfterAll
  static void close() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "select count(*), sum(amount) from loc join r.fact on cust = k; 30",
        "select count(*), sum(amount) from r.fact join loc on cust = k; 30",
        "select count(*), sum(amount) from loc left join r.fact on cust = k; 30",
        "select count(*), sum(amount) from r.fact right join loc on cust = k; 30",
        "select count(*) from r.fact where cust in (select k from loc); 30",
        "select count(*) from r.fact where exists (select 1 from loc where k = cust and k < id); 30",
        "select count(*) from loc where k in (select cust from r.fact); 3",
        "select count(*) from loc where not exists (select 1 from r.fact where cust = k); 3",
        "select count(*) from loc where k not in (select cust from r.fact); 5",
        "select count(*) from loc where k not in (select cust from r.fact where cust > 0); 4",
        "select k, k in (select cust from r.fact) from loc order by k; 5",
        "select k, (select sum(amount) from r.fact where cust = k) from loc order by k; 3",
        "select count(*) from loc join r.fact on cust = k and id = k; 3",
        "select count(*) from loc join r.fact on cust + 1 = k; 40",
        "select count(*) from loc, r.fact where cust + 1 = k; 40",
        "select count(*) from loc where exists (select 1 from r.fact where cust + 1 = k); 4",
        "select count(*) from r.fact where cust + 1 in (select k from loc); 40",
        "select count(*) from r.fact where cust = (select min(k) from loc); 10",
        "select count(*) from loc join r.fact on id / 10 = k; 130",
        "select sum(region) from r.fact f, loc, r.dim d where f.cust = d.cust and d.cust = k; 30",
        "select sum(n) from loc join (select cust, count(*) n from r.fact group by cust) f on cust = k; 3",
        "select count(*) from loc join (select cust from r.fact union all select cust from r.dim) u on cust = k; 34",
        "select count(*) from loc join (select cust from r.fact order by id limit 10) f on cust = k; 2",
        "select count(*) from loc join (select t.k as j from r.dim d left join r.tiny t on t.k = d.cust) x on j = k; 2"
      })
  void pullsOnlyTheRowsThatKeysMatch(String sql, int mostRows) throws SQLException {
    assertEquals(db.rowsInDatabase(sql.replaceAll("\\bloc\\b", LOCAL)), db.rows(sql));
    assertTrue(db.pulled() <= mostRows, db.pulled() + " rows for " + db.sent());
    assertEquals(0, db.openConnections());
  }

  @Test
  void keysGoBeneathGroupingsAndUnions() throws SQLException {
    db.rows(
        "select sum(n) from wide join (select cust, count(*) n from (select cust from r.fact union all select cust from r.dim) group by cust) on cust = k");
    String sent = Iterables.getOnlyElement(db.sent());
    assertTrue(
        sent.matches(
            ".*FROM FACT AS t\\d WHERE \\(t\\d.CUST IN .*FROM DIM AS t\\d WHERE \\(t\\d.CUST IN .*GROUP BY.*"),
        sent);
  }

  @Test
  void keysComeFromASecondDatabase() throws SQLException {
    for (String from : List.of("s.vip join r.fact", "r.fact join s.vip")) {
      assertEquals("30", db.rows("select count(*) from " + from + " on cust = k"));
      assertContains(Iterables.getLast(db.sent()), "CUST IN (");
      assertEquals(1, db.mostOpenConnections());
    }
  }

  @Test
  void aLimitStopsThePull() throws SQLException {
    assertEquals(
        "0 0", db.rows("select 0 from r.fact where id not in (select k from loc) limit 2"));
    assertEquals(3, db.pulled());
    assertEquals(0, db.openConnections());
  }

  @Test
  void manyKeysGoAsARange() throws SQLException {
    assertEquals("200", db.rows("select count(*) from many join r.fact on id = k"));
    assertContains(Iterables.getOnlyElement(db.sent()), "ID BETWEEN 1000 AND 1398");
  }

  @Test
  void anEmptySideSendsNothing() throws SQLException {
    assertEquals("0", db.rows("select count(*) from r.fact join nobody on cust = k"));
    assertEquals(List.of(), db.sent());
    assertEquals(
        "0",
        db.rows("select count(*) from loc where k < 0 and k not in (select cust from r.fact)"));
    assertEquals(List.of(), db.sent());
  }

  @Test
  void notInLearnsOfNullsAndOfNoRows() throws SQLException {
    assertEquals(
        "0", db.rows("select count(*) from holed where k not in (select cust from r.fact)"));
    assertEquals(
        "1",
        db.rows(
            "select count(*) from holed where k not in (select id from r.fact where id <> 600)"));
    assertTrue(db.pulled() < 100, db.pulled() + " rows");
    assertEquals(
        "2",
        db.rows(
            "select count(*) from holed where k not in (select cust from r.fact where id < 0)"));
  }

  @Test
  void noKeysGoWhereRowsWithoutAMatchCount() throws SQLException {
    assertEquals("500", db.rows("select count(*) from r.dim left join loc on cust = k"));
    assertEquals(
        "496", db.rows("select count(*) from r.dim where cust not in (select k from loc)"));
    assertFalse(db.sent().get(0).contains("WHERE"), db.sent().toString());
  }

  static Stream<Arguments> typedKeys() {
    long time =
        LocalDateTime.parse("2024-03-10T02:30:00.123").toInstant(ZoneOffset.UTC).toEpochMilli();
    return Stream.of(
        Arguments.of("ci", "VARCHAR(20)", "abc", "2"),
        Arguments.of("c", "CHAR(5)", "ab   ", "1"),
        Arguments.of("c", "CHAR(7)", "ab     ", "1"),
        Arguments.of("ts", "TIMESTAMP(3)", time, "2"),
        Arguments.of("d", "DATE", (int) LocalDate.of(2024, 3, 11).toEpochDay(), "2"),
        Arguments.of("w", "DECIMAL(19,10)", new BigDecimal("1.50"), "1"),
        Arguments.of("w", "INTEGER", 4, "4"),
        Arguments.of("fl", "REAL", 0.1f, "1"));
  }

  /** The join is Sieve's, so it compares the values as they are read. */
  @ParameterizedTest(name = "{0} = {1}")
  @MethodSource("typedKeys")
  void theDatabaseDropsNoRowThatTheJoinMatches(
      String column, String type, Object key, String answer) throws SQLException {
    String table = "K_" + type.replaceAll("\\W", "");
    db.addKeys(table, type, List.of(key, key));
    assertEquals(
        answer, db.rows("select sum(distinct id) from r.ty join " + table + " on k = " + column));
    assertTrue(db.pulled() < 3, db.sent().toString());
  }

  @Test
  void removingDuplicatesKeepsStringsThatDifferInCase() throws SQLException {
    db.addKeys("CASES", "VARCHAR(20)", List.of("abc", "ABC", "Abc"));
    assertEquals(
        "2", db.rows("select count(*) from cases where k in (select ci from r.ty, r.tiny)"));
    assertEquals(2, db.pulled());
  }

  @Test
  void aRemoteTimeIsNotCutToMeetAFinerOne() throws SQLException {
    try (BufferAllocator allocator = new RootAllocator();
        TimeStampMicroVector times = new TimeStampMicroVector("K", allocator)) {
      times.setSafe(
          0,
          LocalDateTime.parse("2024-03-10T02:30:00.123").toInstant(ZoneOffset.UTC).toEpochMilli()
              * 1_000);
      times.setValueCount(1);
      db.add("FINE", ArrowTable.ofRoots(List.of(VectorSchemaRoot.of(times))));
      assertEquals("2", db.rows("select id from r.ty join fine on ts = k"));
      assertEquals(
          "3", db.rows("select sum(id) from r.ty join fine on cast(ts as timestamp(3)) = k"));
    }
  }

  @Test
  void keysStayText() throws SQLException {
    try (Federation texts =
        new Federation("", "create table t(s varchar(30)); insert into t values 'other'")) {
      for (String text : RemoteListTest.AWKWARD) {
        texts.runInDatabase("insert into t values '" + text.replace("'", "''") + "'");
      }
      texts.addKeys("KEYS", "VARCHAR(30)", RemoteListTest.AWKWARD);
      assertEquals(
          "" + RemoteListTest.AWKWARD.size(),
          texts.rows("select count(*) from r.t join keys on s = k"));
      assertEquals(RemoteListTest.AWKWARD.size(), texts.pulled());
      assertEquals(1, texts.sent().size());
    }
  }

  /** PostgreSQL does so for a string that is no label of an enumerated type. */
  @Test
  void aQueryWhoseKeysAreRefusedGoesWithoutThem() throws SQLException {
    db.refuse(" IN (");
    try {
      assertEquals("2", db.rows("select count(*) from loc join r.tiny t on t.k = loc.k"));
    } finally {
      db.refuse(null);
    }
    assertEquals(2, db.sent().size());
    assertEquals(0, db.openConnections());
  }

  @Test
  void explainAnalyzeShowsTheSqlAndTheRows() throws SQLException {
    db.addKeys("FIFTY", "BIGINT", LongStream.range(0, 50).mapToObj(i -> 3 * i).toList());
    try (Statement statement = db.connection().createStatement()) {
      ResultSet plan =
          statement.executeQuery(
              "explain analyze select count(*) from fifty join r.fact on id = k");
      assertTrue(plan.next());
      assertContains(
          plan.getString(1), "SieveRemoteScan", "\"ID\" IN (", "... 40 more)", "rows pulled = 50");
    }
  }
}
