package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.Sieve;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.QueryProfile;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.runtime.Bindable;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
  private static final int THREADS = 16;
  private static final int ROUNDS = 12;
  private static final int ROWS = 6000;

  /** A constant list, a list of parameters, a join with a prefilter, and a null-aware anti join. */
  private static final String QUERY =
      "select count(*), sum(b.v) from b join a on a.k = b.k"
          + " where a.v not in (1, 4, 9, 16, 25, 36, 49) and b.v not in (%s, %s)"
          + " and b.k not in (select k + 100 from a where v = 2)";

  private final Map<String, Numbers> tables =
      Map.of("A", new Numbers(60).keyed(i -> i * 100), "B", new Numbers(ROWS));

  @Test
  void connectionsOverOneSchemaRepeatTheirStatements() throws Exception {
    try (Connection shared = Jdbc.stock(tables)) {
      inParallel(
          thread -> {
            try (Connection connection = Sieve.wrap(shared);
                PreparedStatement statement =
                    connection.prepareStatement(QUERY.formatted("?", "?"))) {
              List<QueryProfile> profiles = new ArrayList<>();
              connection.unwrap(SieveConnection.class).addListener(profiles::add);
              for (int round = 0; round < ROUNDS; round++) {
                statement.setLong(1, 100L * thread);
                statement.setLong(2, 100L * (20 + round));
                List<Long> kept = kept(thread, 20 + round);
                assertEquals(List.of(answer(kept)), Jdbc.rows(statement.executeQuery()));
                assertEquals(
                    kept.size(), Jdbc.figures(profiles.get(round), "SieveAggregate").rowsIn());
              }
            }
          });
    }
    tables.values().forEach(table -> assertEquals(0, table.stillOpen()));
  }

  @Test
  void oneCompiledPlanRunsOnEveryThread() throws Exception {
    Host host = new Host(tables);
    RelNode plan = host.plan(QUERY.formatted(500, 700), Sieve.program());
    List<QueryProfile> profiles = new CopyOnWriteArrayList<>();
    Host.Compiled compiled = host.compile(plan);
    Bindable<Object> observed = Sieve.observe(plan, compiled.bindable(), profiles::add);
    List<Long> kept = kept(5, 7);
    inParallel(
        thread -> {
          for (int round = 0; round < ROUNDS; round++) {
            Bindable<Object> bindable = round % 2 == 0 ? observed : compiled.bindable();
            assertEquals(List.of(answer(kept)), Host.rows(bindable.bind(compiled.context())));
          }
        });
    assertEquals(THREADS * ROUNDS / 2, profiles.size());
    for (QueryProfile profile : profiles) {
      assertEquals(kept.size(), Jdbc.figures(profile, "SieveAggregate").rowsIn());
    }
  }

  @Test
  void twoResultsOfOneConnectionInterleave() throws SQLException {
    String sql = "select b.v from b join a on a.k = b.k";
    try (Connection connection = Jdbc.sieve("sieve.batchSize=7", tables);
        Statement first = connection.createStatement();
        Statement second = connection.createStatement()) {
      ResultSet cancelled = first.executeQuery(sql);
      ResultSet whole = second.executeQuery(sql);
      assertTrue(cancelled.next());
      first.cancel();
      assertThrows(SQLException.class, cancelled::next);
      assertEquals(60, Jdbc.rows(whole).size());
    }
  }

  /** The values of {@code b.v} that the query keeps. */
  private static List<Long> kept(int first, int second) {
    List<Integer> dropped = List.of(1, 4, 9, 16, 25, 36, 49, 3, first, second);
    return IntStream.range(0, 60)
        .filter(v -> !dropped.contains(v))
        .mapToObj(v -> 100L * v)
        .toList();
  }

  private static String answer(List<Long> kept) {
    return kept.size() + "|" + kept.stream().mapToLong(v -> v).sum();
  }

  private static void inParallel(Work work) throws Exception {
    CyclicBarrier start = new CyclicBarrier(THREADS);
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      tasks.add(
          () -> {
            int thread = start.await();
            work.run(thread);
            return thread;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Integer> task : pool.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private interface Work {
    void run(int thread) throws SQLException;
  }
}
