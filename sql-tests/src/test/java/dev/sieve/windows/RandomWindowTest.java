package dev.sieve.windows;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.ArrowTables;
import dev.sieve.data.DuckDbTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.calcite.jdbc.CalciteConnection;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Seeded windows beside DuckDB: in memory, and with partitions that do not fit. */
class RandomWindowTest {
  private static final int ROWS = 2_500;
  private static final int ROUNDS = Integer.getInteger("rounds", 12);
  private static final String TIGHT = "sieve.memoryLimit=48k;sieve.batchSize=100";
  private static final HeapTable TABLE = table();

  private static HeapTable table() {
    Random random = new Random(2);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      @Nullable Object[] row = {
        id,
        random.nextInt(5),
        random.nextInt(1 + random.nextInt(60)),
        "a long common prefix " + random.nextInt(1 + random.nextInt(9)),
        random.nextInt(400) - 200,
        BigDecimal.valueOf(random.nextInt(3000), 2),
        random.nextInt(2000) / 4.0,
        19_000 + random.nextInt(700)
      };
      for (int c = 2; c < row.length; c++) {
        row[c] = random.nextInt(c == 4 ? 3 : 15) == 0 ? null : row[c];
      }
      rows.add(row);
    }
    return HeapTable.of(
        "ID INTEGER, N INTEGER, K INTEGER NULL, S VARCHAR NULL, X INTEGER NULL, M DECIMAL(9,2) NULL,"
            + " F DOUBLE NULL, D DATE NULL",
        rows);
  }

  private static Connection connect(String properties, boolean arrow) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:sieve:" + properties);
    connection
        .unwrap(CalciteConnection.class)
        .getRootSchema()
        .add("T", arrow ? ArrowTables.DEFAULT.withDictionaries().inMemory(TABLE) : TABLE);
    return connection;
  }

  @Test
  void everyFunctionAndFrame() throws SQLException {
    try (Connection duckDb = DuckDbTables.open(Map.of("T", TABLE))) {
      for (int seed = 0; seed < ROUNDS; seed++) {
        Random random = new Random(seed);
        String partition = partition(random);
        String sql =
            "SELECT id, %s, %s, %s FROM t"
                .formatted(
                    call(partition, random),
                    call(partition, random),
                    call(partition(random), random));
        compare(duckDb, sql, seed);
      }
    }
  }

  @Test
  void filtersOnRanks() throws SQLException {
    try (Connection duckDb = DuckDbTables.open(Map.of("T", TABLE))) {
      for (int seed = 0; seed < ROUNDS / 2; seed++) {
        Random random = new Random(seed);
        String rank = pick(random, "ROW_NUMBER", "RANK", "DENSE_RANK");
        String sql =
            "SELECT * FROM (SELECT id, %s() OVER (%s ORDER BY %s%s) r%s FROM t) w WHERE r %s"
                .formatted(
                    rank,
                    partition(random),
                    key(pick(random, "x", "m", "f", "s", "n", "id"), random),
                    rank.equals("ROW_NUMBER") ? ", id" : "",
                    pick(random, "", ", COUNT(*) OVER (PARTITION BY k) c"),
                    pick(random, "= 1", "<= 3", "< 40", "BETWEEN 2 AND 5", "IN (1, 4)"));
        compare(duckDb, sql, seed);
        try (Connection sieve = connect("", true)) {
          String plan = Jdbc.rows(sieve, "EXPLAIN ANALYZE " + sql).toString();
          assertTrue(plan.contains("TOP_ROWS"), plan);
        }
      }
    }
  }

  private static void compare(Connection duckDb, String sql, int seed) throws SQLException {
    // DuckDB has IGNORE NULLS inside the parentheses.
    List<String> expected = Jdbc.rows(duckDb, sql.replace(") IGNORE NULLS", " IGNORE NULLS)"));
    for (String properties : List.of("", TIGHT)) {
      try (Connection sieve = connect(properties, (seed % 2 == 0) == properties.isEmpty())) {
        List<String> actual = Jdbc.rows(sieve, sql);
        assertEquals(expected.size(), actual.size(), properties + " " + sql);
        for (int i = 0; i < expected.size(); i++) {
          assertEquals(expected.get(i), actual.get(i), properties + " " + sql);
        }
      }
    }
  }

  private static String partition(Random random) {
    return pick(
        random, "", "PARTITION BY k", "PARTITION BY s", "PARTITION BY s, n", "PARTITION BY id");
  }

  private static String call(String partition, Random random) {
    String column = pick(random, "x", "m", "f", "d");
    String tied = partition + " ORDER BY " + key(column, random);
    String total = tied + ", id";
    String nulls = pick(random, "", " IGNORE NULLS");
    String aggregate =
        pick(
            random,
            "SUM(m)",
            "COUNT(*)",
            "MIN(s)",
            "MAX(x)",
            "COUNT(DISTINCT k)",
            "BIT_OR(k)",
            "SUM(2)");
    return switch (random.nextInt(8)) {
      case 0 -> pick(random, "RANK()", "DENSE_RANK()") + " OVER (" + tied + ")";
      case 1 ->
          pick(random, "ROW_NUMBER()", "NTILE(7)", "LAG(s, 2, 'none')", "LEAD(x, n, id)", "LAG(m)")
              + " OVER ("
              + total
              + ")";
      case 2 -> pick(random, "LAG(x)", "LEAD(x, 2)") + nulls + " OVER (" + total + ")";
      case 3 ->
          pick(random, "FIRST_VALUE(x)", "LAST_VALUE(x)", "NTH_VALUE(x, 3)")
              + nulls
              + " OVER ("
              + total
              + frame("ROWS", "3", random)
              + ")";
      case 4 -> aggregate + " OVER (" + partition + ")";
      case 5 ->
          aggregate
              + " OVER ("
              + total
              + frame("ROWS", pick(random, "2", "700", "n"), random)
              + exclusion(random)
              + ")";
      default ->
          aggregate
              + " OVER ("
              + tied
              + frame("RANGE", offset(column, random), random)
              + exclusion(random)
              + ")";
    };
  }

  private static String key(String column, Random random) {
    return column + pick(random, "", " DESC") + pick(random, " NULLS FIRST", " NULLS LAST");
  }

  private static String offset(String column, Random random) {
    return switch (column) {
      case "d" -> pick(random, "INTERVAL '9' DAY", "INTERVAL '1' MONTH", "INTERVAL '36' HOUR");
      case "x" -> pick(random, "0", "7", "n");
      default -> pick(random, "0.25", "3");
    };
  }

  private static String frame(String unit, String offset, Random random) {
    return " %s BETWEEN %s AND %s"
        .formatted(
            unit,
            pick(random, "UNBOUNDED PRECEDING", "CURRENT ROW", offset + " PRECEDING"),
            pick(random, "UNBOUNDED FOLLOWING", "CURRENT ROW", offset + " FOLLOWING"));
  }

  private static String exclusion(Random random) {
    return pick(random, "", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE TIES", " EXCLUDE GROUP");
  }

  private static String pick(Random random, String... options) {
    return options[random.nextInt(options.length)];
  }
}
