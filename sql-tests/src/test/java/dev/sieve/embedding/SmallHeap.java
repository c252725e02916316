package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.util.concurrent.Futures;
import java.lang.ref.Reference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * What {@link MemoryTest} runs in a JVM of 256 MB. The arguments are the scenario and, for some,
 * the rows of a table.
 */
final class SmallHeap {
  private static final int CLIENTS = 16;
  private static final long BIG = 20_000_000;
  private static final String JOIN = "select count(l.v + r.v) from %s l join %s r on l.k = r.k";

  private SmallHeap() {}

  public static void main(String[] args) throws SQLException {
    switch (args[0]) {
      case "refusal" -> refusal();
      case "lopsided" -> lopsided();
      case "crowded" -> crowded();
      case "everyForm" -> everyForm();
      case "spilling" -> spilling(Long.parseLong(args[1]));
      case "manyClients" -> manyClients(Long.parseLong(args[1]));
      case "besideHost" -> besideHost(Long.parseLong(args[1]));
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

  /** Two streamed tables of strings, of which half match. */
  private static void spilling(long rows) throws SQLException {
    Map<String, Long> counts =
        Map.of(
            "select count(l.v + r.v) from l join r on l.s = r.s",
            rows / 2,
            "select count(coalesce(l.v, r.v)) from l full join r on l.s = r.s",
            rows / 2 * 3,
            "select count(v) from l where s not in (select s from r)",
            rows / 2,
            "select count(n) from (select s, sum(v) n from l group by s)",
            rows);
    for (Map.Entry<String, Long> query : counts.entrySet()) {
      try (Connection connection = Jdbc.sieve("", halves(rows))) {
        assertEquals(
            query.getValue().toString(), Jdbc.value(connection, query.getKey()), query.getKey());
      }
    }
  }

  private static void manyClients(long rows) {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      Stream.generate(() -> threads.submit(() -> joinHalves(rows)))
          .limit(CLIENTS)
          .toList()
          .forEach(count -> assertEquals(Long.toString(rows / 2), Futures.getUnchecked(count)));
    } finally {
      threads.shutdownNow();
    }
  }

  /** The host keeps the heap four fifths full. */
  private static void besideHost(long rows) throws SQLException {
    joinHalves(10);
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    long room = runtime.maxMemory() / 5 * 4 - (runtime.totalMemory() - runtime.freeMemory());
    byte[][] hostData = new byte[(int) (room >> 12)][(1 << 12) - 16];
    try {
      assertEquals(Long.toString(rows / 2), joinHalves(rows));
    } finally {
      Reference.reachabilityFence(hostData);
    }
  }

  private static String joinHalves(long rows) throws SQLException {
    try (Connection connection = Jdbc.sieve("", halves(rows))) {
      return Jdbc.value(connection, "select count(l.v + r.v) from l join r on l.s = r.s");
    }
  }

  private static Map<String, Texts> halves(long rows) {
    return Map.of("L", new Texts(0, rows), "R", new Texts(rows / 2, rows));
  }

  /** Makes each row as it is asked for, and has no statistics. */
  private static final class Texts extends AbstractTable implements ScannableTable {
    private final long first;
    private final long rows;

    Texts(long first, long rows) {
      this.first = first;
      this.rows = rows;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return types
          .builder()
          .add("S", SqlTypeName.VARCHAR)
          .nullable(true)
          .add("V", SqlTypeName.BIGINT)
          .nullable(true)
          .build();
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext root) {
      return Linq4j.asEnumerable(
          () ->
              LongStream.range(first, first + rows)
                  .<@Nullable Object[]>mapToObj(
                      i -> new Object[] {"the customer with number " + i, i})
                  .iterator());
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
