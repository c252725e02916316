package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static dev.sieve.arrow.TestDatabase.STOCK;
import static dev.sieve.arrow.TestDatabase.TWO_THREADS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.SieveRules;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.runtime.Hook;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters, joins and aggregates over Arrow tables, beside stock Calcite over the same rows. */
class ArrowExecutionTest {
  /** Enough rows for one record batch to be several morsels. */
  private static final HeapTable FACTS = SampleTables.facts(70_000);

  private static final HeapTable SMALL = SampleTables.facts(40);

  /** Each gives its rows in the order of the table {@code p}. */
  private static final List<String> QUERIES =
      List.of(
          "select * from p where k in (1, 5, 900) and s is not null and x >= 1",
          "select id, s from p where s in ('name 3', 'name 44') and big < 20000000000",
          "select id from p where k not in (1, 2) and (s = 'name 7' or x is null) and k < 50",
          "select id, big from p where k in (select k from b where id > 5)",
          "select count(*), sum(big), min(s), max(x) from p where big in (select big from b)",
          "select count(*), min(id) from p where not exists (select 1 from b where b.s = p.s)",
          "select p.id, b.s, c.x from p join b on p.k = b.k join b c on c.big = p.big order by 1, 2, 3",
          "select count(*), count(b.id) from p left join b on p.k = b.k and p.s = b.s",
          "select s, count(*) from p where k < 10 group by s order by s",
          "select id from p where k = 7 limit 5 offset 2");

  private static final Map<String, List<String>> EXPECTED = new HashMap<>();

  @TempDir static Path directory;

  @BeforeAll
  static void askStock() throws Exception {
    try (TestDatabase heap = TestDatabase.of(STOCK, Map.of("p", FACTS, "b", SMALL))) {
      for (String sql : QUERIES) {
        // Stock makes no promise of order for a join, so it is asked for.
        boolean semi = sql.startsWith("select id, big");
        EXPECTED.put(sql, heap.rows(semi ? sql + " order by id" : sql));
        assertFalse(EXPECTED.get(sql).isEmpty(), sql);
      }
    }
    ArrowTables.DEFAULT.writeAll(Map.of("p", FACTS, "b", SMALL), directory);
  }

  static List<Thread> workers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("sieve-worker"))
        .toList();
  }

  static void assertWorkersEnd() throws InterruptedException {
    for (Thread worker : workers()) {
      worker.join(30_000);
    }
    assertEquals(List.of(), workers());
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1024, 100000, false, NO_COMPRESSION",
    "2, 1024, 100000, true, NO_COMPRESSION",
    "2, 77, 5001, false, ZSTD",
    "3, 8192, 999, true, ZSTD"
  })
  void givesStocksAnswersInOrder(
      int threads,
      int batchSize,
      int recordRows,
      boolean encoded,
      CodecType codec,
      @TempDir Path own)
      throws Exception {
    ArrowTables arrow = new ArrowTables(recordRows, encoded, codec);
    Map<String, ArrowTable> tables =
        Map.of("p", arrow.inFile(FACTS, own.resolve("p.arrow")), "b", arrow.inMemory(SMALL));
    String url = SIEVE + "sieve.threads=" + threads + ";sieve.batchSize=" + batchSize + ";";
    try (TestDatabase db = TestDatabase.of(url, tables)) {
      for (String sql : QUERIES) {
        assertEquals(EXPECTED.get(sql), db.rows(sql), sql);
      }
    }
    assertWorkersEnd();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void workersExistOnlyWhileAParallelQueryIsOpen(int threads) throws Exception {
    assertWorkersEnd();
    ArrowTable table = ArrowTables.DEFAULT.withBatchRows(100).inMemory(SampleTables.facts(5000));
    try (TestDatabase db =
        TestDatabase.of(threads == 1 ? SIEVE : TWO_THREADS, Map.of("p", table))) {
      try (Statement statement = db.connection().createStatement()) {
        assertTrue(statement.executeQuery("select id from p where k > 3").next());
        assertEquals(threads > 1, !workers().isEmpty());
      }
      assertWorkersEnd();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "select count(*) from p | []",
        "select x from p where k in (1, 7, 9) and s is null | [k, s, x]",
        "select s, count(*) from p group by s | [s]",
        "select s, max(x) from p where k in (1, 7) group by rollup(s) | [k, s, x]",
        "select id from (select * from p order by x desc limit 3) | [id, x]",
        "select big from p where id in (select id from b) | [id, big]"
      })
  void thePlanShowsTheColumnsThatAreRead(String sql, String columns) throws Exception {
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      String plan = db.plan(sql);
      assertTrue(
          plan.contains("SieveArrowScan(table=[[adhoc, p]], columns=[" + columns + "])"), plan);
    }
  }

  /** The scan passes on far fewer rows than it reads only if the join's keys have reached it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | select count(*) from p where x < 200 and k in (select k from b where k < 100) | true",
        "2 | select count(*) from p where x < 200 and id in (select k * 70 from b) | true",
        "1 | select count(b.s) from p join b on p.k = b.k where p.s in ('name 1', 'name 2') and b.k < 100 | true",
        "1 | select count(*) from p where big in (select big from b where k < 100) | true",
        "1 | select count(*) from p where not exists (select 1 from b where b.k = p.k) | false",
        "2 | select count(b.s) from p left join b on p.k = b.k | false"
      })
  void aJoinPrunesAtTheScanUnlessItKeepsUnmatchedRows(int threads, String sql, boolean prunes)
      throws Exception {
    try (TestDatabase db = TestDatabase.of(threads == 1 ? SIEVE : TWO_THREADS, directory)) {
      String profile = db.rows("explain analyze " + sql).get(0);
      Matcher scan =
          Pattern.compile("(?s)p\\]\\].*?rows in = 70000, rows out = (\\d+)").matcher(profile);
      assertTrue(scan.find(), profile);
      int passed = Integer.parseInt(scan.group(1));
      assertTrue(prunes ? passed < 25_000 : passed == 70_000, profile);
    }
  }

  @Test
  void theRulesWorkInAHostsVolcanoPlanner() throws Exception {
    Map<String, ArrowTable> tables = Map.of("b", ArrowTables.DEFAULT.inMemory(SMALL));
    String sql = "select s, count(*) from b where k > 500 group by s order by s";
    Consumer<RelOptPlanner> addRules = planner -> SieveRules.physical().forEach(planner::addRule);
    try (TestDatabase db = TestDatabase.of(STOCK, tables)) {
      List<String> expected = db.rows(sql);
      try (Hook.Closeable unused = Hook.PLANNER.addThread(addRules)) {
        assertTrue(db.plan(sql).contains("SieveArrowScan"));
        assertEquals(expected, db.rows(sql));
      }
    }
  }

  @Test
  void aTableOfRowsKeepsCalcitesScan() throws Exception {
    try (TestDatabase db = TestDatabase.of(SIEVE, Map.of("b", SMALL))) {
      String plan = db.plan("select s, count(*) from b where k > 1 group by s");
      assertTrue(plan.contains("EnumerableTableScan") && !plan.contains("SieveArrowScan"), plan);
    }
  }
}
