package dev.sieve.join;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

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
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A search for a limit on a difference loses no pair, at the edges of each type either. */
class DistanceJoinTest {
  private static final HeapTable T = table();

  private static HeapTable table() {
    int[] integers = {0, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 30, -(1 << 30), 1_700_000_000};
    long[] longs = {0, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 53, 1L << 62, -(1L << 62)};
    double[] doubles = {0, 1e15, -1e308, Double.NaN, 1 / 0.0, -1 / 0.0};
    Random random = new Random(1);
    List<Object[]> rows = new ArrayList<>();
    for (int id = 0; id < 180; id++) {
      int edge = id % 6;
      Object[] row = {
        id,
        integers[edge] + random.nextInt(9) - 4,
        longs[edge] + random.nextInt(9) - 4,
        doubles[edge] + random.nextInt(9) * 0.1,
        BigDecimal.valueOf(longs[edge] / 100 + random.nextInt(30), 2),
        random.nextInt(40) - 20,
        (edge - 2) * 43_200_000L + (random.nextInt(9) - 4) * 30_000L + random.nextInt(3) - 1
      };
      for (int c = 1; c < row.length; c++) {
        row[c] = random.nextInt(15) == 0 ? null : row[c];
      }
      rows.add(row);
    }
    return HeapTable.of(
        "ID INTEGER, I INTEGER NULL, L BIGINT NULL, D DOUBLE NULL, M DECIMAL(19,2) NULL,"
            + " DT DATE NULL, TS TIMESTAMP(3) NULL",
        rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ABS(a.i - b.i) <= 2",
        "ABS(a.i - b.i) < 0",
        "a.i - b.i BETWEEN 1 AND 3",
        "a.i - b.i > 2147483640",
        "b.i - a.i = -1",
        "ABS(a.l - b.l) < 2",
        "a.l - b.i >= 3",
        "ABS(a.d - b.d) <= 0.3",
        "a.d - b.l < -0.1",
        "0.2 <= b.d - a.d",
        "ABS(a.m - b.m) <= 0.07",
        "a.m - b.i BETWEEN -1 AND 0.5",
        "ABS(TIMESTAMPDIFF(DAY, a.dt, b.dt)) <= 1",
        "TIMESTAMPDIFF(WEEK, a.dt, b.dt) = -1",
        "TIMESTAMPDIFF(MINUTE, a.ts, b.ts) BETWEEN 0 AND 1",
        "TIMESTAMPDIFF(HOUR, a.dt, b.ts) = 0",
        "TIMESTAMPDIFF(SECOND, a.ts, b.ts) < -29",
        "a.dt = b.dt AND ABS(TIMESTAMPDIFF(HOUR, a.ts, b.ts)) < 12 AND a.id <> b.id",
        "(a.ts - b.ts) DAY <= INTERVAL '1' DAY",
        "(a.ts - b.ts) MINUTE BETWEEN INTERVAL '-1' MINUTE AND INTERVAL '30' SECOND"
      })
  void findsThePairsOfANestedLoop(String condition) throws SQLException {
    String join = "SELECT a.id, b.id, TRUE FROM t a JOIN t b ON " + condition;
    for (Table table : List.of(T, ArrowTables.DEFAULT.inMemory(T))) {
      try (Connection sieve = DriverManager.getConnection("jdbc:sieve:")) {
        sieve.unwrap(CalciteConnection.class).getRootSchema().add("T", table);
        List<String> all = Jdbc.rows(sieve, "SELECT a.id, b.id, " + condition + " FROM t a, t b");
        List<String> pairs = Jdbc.rows(sieve, join);
        assertFalse(pairs.isEmpty());
        assertEquals(all.stream().filter(row -> row.endsWith("|true")).toList(), pairs);
        Jdbc.assertContains(Jdbc.rows(sieve, "EXPLAIN PLAN FOR " + join).get(0), "search=");
      }
    }
  }
}
