package dev.sieve.embedding;

import static dev.sieve.embedding.Jdbc.assertContains;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import dev.sieve.data.HeapTable;
import dev.sieve.profile.JoinFigures;
import dev.sieve.profile.QueryProfile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private static final long BIG = 100_000;

  @ParameterizedTest
  @ValueSource(strings = {"refusal", "lopsided", "crowded"})
  void inASmallHeap(String scenario, @TempDir Path folder) throws Exception {
    runInSmallHeap(folder, "-Xmx256m", "G1", scenario);
  }

  @ParameterizedTest
  @CsvSource({"spilling, 400000, Serial", "manyClients, 40000, Parallel", "besideHost, 200000, G1"})
  void spillsInATinyHeap(String scenario, String rows, String collector, @TempDir Path folder)
      throws Exception {
    runInSmallHeap(folder, "-Xmx80m", collector, scenario, rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel", "Serial", "Z"})
  @EnabledIfSystemProperty(named = "memory.everyForm", matches = "true")
  void fiveMillionStringsSpill(String collector, @TempDir Path folder) throws Exception {
    for (String scenario : List.of("spilling", "manyClients", "besideHost")) {
      runInSmallHeap(folder, "-Xmx256m", collector, scenario, "5000000");
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "memory.everyForm", matches = "true")
  void everyFormOfJoinStreamsTwentyMillionRows(@TempDir Path folder) throws Exception {
    runInSmallHeap(folder, "-Xmx256m", "G1", "everyForm");
  }

  @ParameterizedTest
  @MethodSource("lopsidedQueries")
  void onlyTheSmallSideIsHeld(Map.Entry<String, Long> query) throws SQLException {
    for (boolean statistics : new boolean[] {true, false}) {
      try (Connection connection =
          Jdbc.sieve("sieve.memoryLimit=768k", Lopsided.tables(BIG, statistics))) {
        QueryProfile profile =
            Jdbc.profile(
                connection,
                "select * from (" + query.getKey() + ") t(n) where n = " + query.getValue());
        assertEquals(1, profile.rows());
        assertTrue(Jdbc.figures(profile, "SieveHashJoin").rowsIn() >= BIG);
      }
    }
  }

  static Set<Map.Entry<String, Long>> lopsidedQueries() {
    return Lopsided.queries(BIG).entrySet();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select l.v, r.v from big l join big r on l.k = r.k",
        "select l.v from big l full join big r on cast(l.k as varchar) = cast(r.k as varchar)",
        "select v from big where k not in (select k from big)",
        "insert into sink select l.v from big l join big r on l.k = r.k"
      })
  void pastTheLimitAQueryFailsAndTheConnectionGoesOn(String sql) throws SQLException {
    Numbers big = new Numbers(BIG).keyed(i -> i * 1002);
    try (Connection connection =
            Jdbc.sieve(
                "sieve.memoryLimit=256k;sieve.spillLimit=0",
                Map.of("BIG", big, "SINK", new Sink()));
        Statement statement = connection.createStatement()) {
      SQLException e = assertThrows(SQLException.class, () -> statement.execute(sql));
      assertContains(e.getMessage(), "sieve.memoryLimit");
      assertEquals("53200", e.getSQLState());
      assertEquals(0, big.stillOpen());
      assertEquals(
          "10",
          Jdbc.value(
              connection, "select count(*) from big l join big r on l.k = r.k and r.v < 10"));
    }
  }

  @Test
  void theLimitCoversSets() throws SQLException {
    String items =
        LongStream.range(0, 5000).mapToObj(i -> "" + i * i * 977).collect(Collectors.joining(","));
    try (Connection connection = Jdbc.sieve("sieve.memoryLimit=16k", Lopsided.tables(BIG, true))) {
      SQLException e =
          assertThrows(
              SQLException.class,
              () -> Jdbc.rows(connection, "select v from small where k in (" + items + ")"));
      assertContains(e.getMessage(), "sieve.memoryLimit");
    }
  }

  @Test
  void theLimitCoversAllTheJoinsOfAQuery() throws SQLException {
    Map<String, Numbers> tables = Lopsided.tables(BIG, true);
    String one = "select a.v, b.v from big a join big b on a.k = b.k";
    String limit =
        "sieve.spillLimit=0;sieve.memoryLimit=" + 2 * joinFigures("", tables, one).buildBytes();
    assertEquals(BIG, joinFigures(limit, tables, one).buildRows());
    try (Connection connection = Jdbc.sieve(limit, tables)) {
      String four =
          one
              + " join big c on a.k = c.k + 0 join big d on a.k = d.k - 0 join big e on a.k = e.k * 1 where c.v + d.v + e.v + a.v >= 0";
      SQLException e = assertThrows(SQLException.class, () -> Jdbc.rows(connection, four));
      assertContains(e.getMessage(), "sieve.memoryLimit");
    }
  }

  @Test
  void thePrefilterGoesBeforeTheQueryDoes() throws SQLException {
    Map<String, Numbers> tables =
        Map.of("A", new Numbers(20).keyed(i -> i * 13_000), "B", new Numbers(BIG));
    String sql = "select b.v from b join a on a.k = b.k";
    JoinFigures roomy = joinFigures("", tables, sql);
    JoinFigures tight = joinFigures("sieve.memoryLimit=24k", tables, sql);
    assertEquals(1, roomy.prefiltersBuilt());
    assertEquals(0, tight.prefiltersBuilt());
    assertEquals(8, roomy.probeHits());
    assertEquals(8, tight.probeHits());
  }

  /** A quadratic build of these keys would take many minutes; the timeout only ends that wait. */
  @Test
  @Timeout(60)
  void keysCraftedToCollideAreJoined() throws SQLException {
    int size = 1 << 17;
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (long i = 0; i < size; i++) {
      String text = Long.toBinaryString(size + i).replace("0", "Aa").replace("1", "BB");
      long halves = i << 32 | i;
      rows.add(
          new Object[] {
            halves,
            i << 44,
            text,
            i,
            31 * (size - i),
            new UUID(i, i),
            Double.longBitsToDouble(halves),
            BigDecimal.valueOf(i << 32 | 31 * (size - i))
          });
    }
    HeapTable table =
        HeapTable.of(
            types ->
                types
                    .builder()
                    .add("HALVES", SqlTypeName.BIGINT)
                    .add("HIGH", SqlTypeName.BIGINT)
                    .add("TEXT", SqlTypeName.VARCHAR)
                    .add("X", SqlTypeName.BIGINT)
                    .add("Y", SqlTypeName.BIGINT)
                    .add("ID", SqlTypeName.UUID)
                    .add("BITS", SqlTypeName.DOUBLE)
                    .add("AMOUNT", SqlTypeName.DECIMAL, 19, 0)
                    .build(),
            rows);
    try (Connection connection = Jdbc.sieve("", Map.of("T", table))) {
      for (String key : List.of("halves", "high", "text", "x, y", "id", "bits", "amount")) {
        assertEquals(
            "" + size,
            Jdbc.value(connection, "select count(*) from t a join t b using (" + key + ")"));
      }
    }
  }

  private static JoinFigures joinFigures(String properties, Map<String, Numbers> tables, String sql)
      throws SQLException {
    try (Connection connection = Jdbc.sieve(properties, tables)) {
      return requireNonNull(Jdbc.figures(Jdbc.profile(connection, sql), "SieveHashJoin").join());
    }
  }

  private static void runInSmallHeap(Path folder, String heap, String collector, String... scenario)
      throws IOException, InterruptedException {
    Path output = folder.resolve("output");
    List<String> command =
        Lists.newArrayList(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            heap,
            "-XX:+Use" + collector + "GC",
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            SmallHeap.class.getName());
    command.addAll(List.of(scenario));
    Process child =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertTrue(child.waitFor(10, TimeUnit.MINUTES));
      assertEquals(0, child.exitValue(), Files.readString(output));
    } finally {
      child.destroyForcibly();
    }
  }
}
