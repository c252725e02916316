package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.ref.Reference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** What {@link MemoryTest} runs in a JVM of 256 MB. The argument names the scenario. */
final class SmallHeap {
  private static final long BIG = 20_000_000;
  private static final String JOIN = "select count(l.v + r.v) from %s l join %s r on l.k = r.k";

  private SmallHeap() {}

  public static void main(String[] args) throws SQLException {
    switch (args[0]) {
      case "refusal" -> refusal();
      case "lopsided" -> lopsided();
      case "crowded" -> crowded();
      case "everyForm" -> everyForm();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void refusal() throws SQLException {
    Map<String, Numbers> tables = Lopsided.tables(BIG, false);
    try (Connection connection = Jdbc.sieve("sieve.spillLimit=0", tables)) {
      SQLException e =
          assertThrows(
              SQLException.class, () -> Jdbc.rows(connection, JOIN.formatted("big", "big")));
      assertContains(e.getMessage(), "sieve.memoryLimit");
      assertEquals(0, requireNonNull(tables.get("BIG")).stillOpen());
      assertEquals("1000", Jdbc.value(connection, JOIN.formatted("small", "small")));
    }
  }

  private static void lopsided() throws SQLException {
    try (Connection connection = Jdbc.sieve("", Lopsided.tables(BIG, false))) {
      assertEquals("500", Jdbc.value(connection, JOIN.formatted("small", "big")));
      assertEquals("500", Jdbc.value(connection, JOIN.formatted("big", "small")));
    }
  }

  /** The host's own data takes most of the heap, and stock's join most of the rest. */
  private static void crowded() throws SQLException {
    byte[][] hostData = new byte[185 * 16][1 << 16];
    Map<String, Numbers> tables =
        Map.of(
            "BIG",
            new Numbers(100_000).keyed(i -> i * 1002),
            "DUP",
            new Numbers(3_000_000).keyed(i -> i % 10 * 1002).withStatistics(false));
    try (Connection stock = Jdbc.stock(tables);
        Connection sieve = Jdbc.sieve("", tables)) {
      String sql = JOIN.formatted("big", "big");
      assertEquals(Jdbc.value(stock, sql), Jdbc.value(sieve, sql));
      String fewKeys =
          "select count(v) from dup l where not exists (select 1 from dup r where r.k = l.k)";
      assertEquals("0", Jdbc.value(sieve, fewKeys));
    } finally {
      Reference.reachabilityFence(hostData);
    }
  }

  private static void everyForm() throws SQLException {
    for (boolean statistics : new boolean[] {true, false}) {
      try (Connection connection = Jdbc.sieve("", Lopsided.tables(BIG, statistics))) {
        for (Map.Entry<String, Long> query : Lopsided.queries(BIG).entrySet()) {
          System.out.println(query.getKey());
          assertEquals(query.getValue().toString(), Jdbc.value(connection, query.getKey()));
        }
      }
    }
  }
}
