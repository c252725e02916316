package dev.sieve.join;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins on inequalities and ORs: their answers beside stock's nested loop, and their effort. */
public class RangeJoinTest {
  private static final int SMALL = 150;
  private static final int LARGE = 300;
  private static final int MANY = 10_000;
  private static final HeapTable S = table(SMALL);
  private static final HeapTable L = table(LARGE);
  private static final HeapTable MEDIUM = table(1_000);
  private static final AtomicLong PAIRS = new AtomicLong();

  private static HeapTable table(int size) {
    Random random = new Random(size);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < size; id++) {
      int low = random.nextInt(size);
      int length = random.nextInt(40) == 0 ? random.nextInt(size) : random.nextInt(6) - 1;
      @Nullable Object[] row = {
        id,
        random.nextInt(3),
        low,
        (long) low + length,
        BigDecimal.valueOf(random.nextInt(40 * size) * 25L, random.nextInt(8) == 0 ? 4 : 3)
            .setScale(4),
        random.nextInt(30) == 0 ? Double.NaN : random.nextInt(size) / 2.0,
        "2024-01-01 %05d".formatted(low),
        "2024-01-01 %05d".formatted(low + length + 1),
        random.nextInt(4)
      };
      for (int c = 1; c < row.length; c++) {
        row[c] = random.nextInt(12) == 0 ? null : row[c];
      }
      rows.add(row);
    }
    return HeapTable.of(
        "ID INTEGER, K INTEGER NULL, LO INTEGER NULL, HI BIGINT NULL, M DECIMAL(12,4) NULL,"
            + " D DOUBLE NULL, S VARCHAR NULL, T VARCHAR NULL, Z INTEGER NULL",
        rows);
  }

  private static Connection connect(String url, HeapTable a, HeapTable b, boolean arrow)
      throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    root.add("A", arrow ? ArrowTables.DEFAULT.inMemory(a) : a);
    root.add("B", arrow ? ArrowTables.DEFAULT.inMemory(b) : b);
    root.add("TESTED", requireNonNull(ScalarFunctionImpl.create(RangeJoinTest.class, "tested")));
    return connection;
  }

  /** Counts the pairs that a join tests. */
  public static boolean tested(int left, int right) {
    PAIRS.incrementAndGet();
    return left >= 0 && right >= 0;
  }

  @Test
  void boundsThatCouldFailAreBothSearchedFor() throws SQLException {
    String sql = "SELECT COUNT(*) FROM a, b WHERE a.lo >= CAST(b.m AS TINYINT) AND a.lo < 9 / b.hi";
    try (Connection sieve = connect("jdbc:sieve:", S, L, false)) {
      String plan = Jdbc.rows(sieve, "EXPLAIN PLAN FOR " + sql).get(0);
      assertTrue(plan.matches("(?s).*search=\\[[^]]* AND .*"), plan);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.lo BETWEEN b.lo AND b.hi",
        "a.k = b.k AND a.lo < b.hi AND b.lo < a.hi",
        "a.k IS NOT DISTINCT FROM b.k AND a.lo > b.lo AND (a.lo <= b.hi OR b.hi IS NULL)",
        "a.m >= b.lo AND a.m < b.lo + 1.5 AND a.id <> b.id",
        "a.d > b.d - 1 AND a.d <= b.d",
        "a.s >= b.s AND (b.t > a.s OR a.s IS NULL OR b.t IS NULL)",
        "a.lo > b.hi + 130",
        "a.id < b.id AND (b.hi IS NULL OR a.lo > b.hi)",
        "a.k = b.k AND (a.s IS NULL OR a.s > b.t)",
        "(a.d IS NULL OR a.d < b.d - 60) AND (b.m IS NULL OR a.m >= b.m)",
        "ABS(a.lo - b.hi) <= 2",
        "a.k = b.k AND a.m - b.lo BETWEEN -0.5 AND 3",
        "a.id = b.lo OR 1 > ABS(b.d - a.d)",
        "a.lo = b.lo OR a.t = b.s OR a.hi = b.hi AND a.k <> b.k",
        "a.k = b.k AND (a.id = b.lo OR a.lo BETWEEN b.lo AND b.hi)",
        "a.z * b.z > 0 AND a.lo >= b.lo / b.z AND a.lo / a.z <= b.hi - 100"
      })
  void everyTypeOfJoinHasThePairsOfANestedLoop(String condition) throws SQLException {
    for (boolean smallLeft : List.of(true, false)) {
      HeapTable a = smallLeft ? S : L;
      HeapTable b = smallLeft ? L : S;
      List<String> pairs;
      try (Connection stock = connect("jdbc:calcite:", a, b, false)) {
        // The CASE gives the divisions their guard.
        String guard = condition.contains("/") ? "a.z * b.z > 0" : "a.id + b.id >= 0";
        pairs =
            Jdbc.rows(
                    stock,
                    "SELECT a.id, b.id, CASE WHEN %s THEN CASE WHEN %s THEN 1 END END FROM a, b"
                        .formatted(guard, condition))
                .stream()
                .filter(row -> row.endsWith("|1"))
                .map(row -> row.substring(0, row.length() - 2))
                .sorted()
                .toList();
      }
      assertFalse(pairs.isEmpty());
      // Each condition meets both kinds of table, and a build that spills.
      boolean arrow = smallLeft == (condition.length() % 2 == 0);
      String properties = arrow ? "" : "sieve.batchSize=32;sieve.memoryLimit=16k";
      try (Connection sieve = connect("jdbc:sieve:" + properties, a, b, arrow)) {
        check(sieve, condition, pairs, a.rows().size(), b.rows().size());
      }
    }
  }

  /** The same condition in a select list sees every pair. {@code -Drounds=n} makes the run long. */
  @Test
  void randomBoundsLoseNoPair() throws SQLException {
    Random random = new Random(Long.getLong("seed", 3));
    HeapTable fewer = table(40);
    HeapTable more = table(60);
    for (int round = Integer.getInteger("rounds", 20); round > 0; round--) {
      String condition = bound(random);
      for (int terms = random.nextInt(4); terms > 0; terms--) {
        condition =
            "(" + condition + (random.nextInt(3) == 0 ? " OR " : " AND ") + bound(random) + ")";
      }
      HeapTable a = random.nextBoolean() ? fewer : more;
      HeapTable b = a == fewer ? more : fewer;
      try (Connection sieve = connect("jdbc:sieve:", a, b, random.nextBoolean())) {
        List<String> pairs =
            Jdbc.rows(sieve, "SELECT a.id, b.id, " + condition + " FROM a, b").stream()
                .filter(row -> row.endsWith("|true"))
                .map(row -> row.substring(0, row.lastIndexOf('|')))
                .sorted()
                .toList();
        String sql = condition;
        assertDoesNotThrow(() -> check(sieve, sql, pairs, a.rows().size(), b.rows().size()), sql);
      }
    }
  }

  /** A comparison of the two tables, which a NULL on either side may pass. */
  private static String bound(Random random) {
    List<String> columns =
        random.nextInt(4) == 0 ? List.of("s", "t") : List.of("id", "k", "lo", "hi", "m", "d");
    String left = "a." + columns.get(random.nextInt(columns.size()));
    String right = "b." + columns.get(random.nextInt(columns.size()));
    String operator =
        List.of("<", "<=", ">", ">=", "=", "IS NOT DISTINCT FROM").get(random.nextInt(6));
    String comparison =
        columns.size() > 2 && random.nextInt(5) == 0
            ? "ABS(%s - %s) %s 3".formatted(left, right, operator)
            : left + " " + operator + " " + right;
    return "(%s%s%s)"
        .formatted(
            comparison,
            random.nextInt(4) == 0 ? " OR " + left + " IS NULL" : "",
            random.nextInt(4) == 0 ? " OR " + right + " IS NULL" : "");
  }

  private static void check(
      Connection sieve, String condition, List<String> pairs, int leftRows, int rightRows)
      throws SQLException {
    Set<String> left =
        pairs.stream().map(pair -> pair.split("\\|", -1)[0]).collect(Collectors.toSet());
    Set<String> right =
        pairs.stream().map(pair -> pair.split("\\|", -1)[1]).collect(Collectors.toSet());
    List<String> alone = ids(leftRows).filter(id -> !left.contains(id)).toList();
    List<String> full = new ArrayList<>(pairs);
    alone.forEach(id -> full.add(id + "|null"));
    ids(rightRows).filter(id -> !right.contains(id)).forEach(id -> full.add("null|" + id));
    String exists = "EXISTS (SELECT 1 FROM b WHERE " + condition + ")";
    assertEquals(pairs, Jdbc.rows(sieve, "SELECT a.id, b.id FROM a JOIN b ON " + condition));
    assertEquals(
        full.stream().sorted().toList(),
        Jdbc.rows(sieve, "SELECT a.id, b.id FROM a FULL JOIN b ON " + condition));
    assertEquals(alone, Jdbc.rows(sieve, "SELECT id FROM a WHERE NOT " + exists));
    assertEquals(
        ids(leftRows).map(id -> id + "|" + left.contains(id)).sorted().toList(),
        Jdbc.rows(sieve, "SELECT id, " + exists + " FROM a"));
  }

  private static Stream<String> ids(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).sorted();
  }

  /** The expected match comes from a sub-query, for which other operators do the work. */
  @ParameterizedTest
  @CsvSource({"lo, >=, hi", "hi, <, m", "m, <=, lo", "m, >, m", "d, >=, d", "s, <, t", "z, <=, z"})
  void asofFindsTheFirstOfTheNearestRows(String left, String operator, String right)
      throws SQLException {
    String match = "a.%s %s b.%s".formatted(left, operator, right);
    List<String> expected;
    try (Connection sieve = connect("jdbc:sieve:", L, MEDIUM, false)) {
      expected =
          Jdbc.rows(
              sieve,
              "SELECT a.id, (SELECT b.id FROM b WHERE a.k = b.k AND %s ORDER BY b.%s %s, b.id LIMIT 1) FROM a"
                  .formatted(match, right, operator.startsWith(">") ? "DESC" : ""));
    }
    String sql =
        "SELECT a.id, b.id FROM a %s ASOF JOIN b MATCH_CONDITION " + match + " ON a.k = b.k";
    try (Connection roomy = connect("jdbc:sieve:", L, MEDIUM, true);
        Connection tight =
            connect("jdbc:sieve:sieve.batchSize=16;sieve.memoryLimit=16k", L, MEDIUM, false)) {
      assertEquals(expected, Jdbc.rows(roomy, sql.formatted("LEFT")));
      assertEquals(
          expected.stream().filter(row -> !row.endsWith("null")).toList(),
          Jdbc.rows(tight, sql.formatted("")));
      Jdbc.assertContains(
          Jdbc.rows(tight, "EXPLAIN ANALYZE " + sql.formatted("")).toString(),
          "SieveAsofJoin",
          "spilled");
    }
  }

  /** A nested loop would test tens of millions of pairs. */
  @Test
  void aSearchTestsLittleMoreThanThePairsThatItNeeds() throws SQLException {
    HeapTable many = table(MANY);
    HeapTable fewer = table(MANY / 2);
    for (String sql :
        List.of(
            "SELECT COUNT(*) FROM a LEFT JOIN b ON %s AND a.lo BETWEEN b.lo AND b.lo + 1",
            "SELECT COUNT(*) FROM a JOIN b ON %s AND a.k = b.k AND a.lo <= b.lo + 2 AND b.lo <= a.lo + 2",
            "SELECT COUNT(*) FROM a JOIN b ON %s AND ABS(a.lo - b.lo) <= 1",
            "SELECT COUNT(*) FROM a FULL JOIN b ON %s AND (a.lo = b.lo OR a.s = b.t)",
            "SELECT COUNT(*) FROM a WHERE EXISTS (SELECT 1 FROM b WHERE %s AND a.lo < b.lo AND a.m > b.m)",
            "SELECT COUNT(*) FROM b WHERE NOT EXISTS (SELECT 1 FROM a WHERE %s AND a.lo < b.lo AND a.m > b.m)")) {
      try (Connection sieve = connect("jdbc:sieve:", many, fewer, true)) {
        PAIRS.set(0);
        Jdbc.rows(sieve, sql.formatted("TESTED(a.id, b.id)"));
        assertTrue(PAIRS.get() > 0 && PAIRS.get() < 10L * MANY, () -> PAIRS + " pairs for " + sql);
      }
    }
  }
}
