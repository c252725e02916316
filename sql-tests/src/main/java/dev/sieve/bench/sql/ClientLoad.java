package dev.sieve.bench.sql;

import com.google.common.base.Stopwatch;
import dev.sieve.bench.MarkdownTable;
import dev.sieve.cli.engine.Session;
import dev.sieve.data.DataCache;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Many clients at once, each running all of a suite's queries, with one thread and by default. */
public final class ClientLoad {
  private static final int CLIENTS = 16;

  private ClientLoad() {}

  /** Times the two settings in turns, for at least two rounds, and returns a table. */
  public static String run(Suite suite, DataCache cache, Duration budget)
      throws IOException, SQLException, InterruptedException, ExecutionException {
    List<Contender> settings = List.of(Contender.ARROW, Contender.ARROW_AUTO);
    List<Samples> samples = List.of(new Samples(), new Samples());
    ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
    try (Sessions sessions = new Sessions(suite, cache, Map.of())) {
      List<List<Callable<Duration>>> clients = new ArrayList<>();
      for (Contender setting : settings) {
        clients.add(clients(suite, sessions, setting));
      }
      Stopwatch clock = Stopwatch.createStarted();
      for (int round = 0; round < 2 || clock.elapsed().compareTo(budget) < 0; round++) {
        for (int i = 0; i < settings.size(); i++) {
          Stopwatch turn = Stopwatch.createStarted();
          for (Future<Duration> done : pool.invokeAll(clients.get(i))) {
            done.get();
          }
          samples.get(i).add(Measure.RUN, turn.elapsed());
        }
      }
    } finally {
      pool.shutdownNow();
    }
    MarkdownTable table =
        new MarkdownTable(
            CLIENTS + " clients on " + suite.title(), List.of("Engine", "Queries a second"));
    for (int i = 0; i < settings.size(); i++) {
      double queries = (double) CLIENTS * suite.workloads().size();
      table.row(
          List.of(
              settings.get(i).label(),
              MarkdownTable.number(1000 * queries / samples.get(i).millis(Measure.RUN))));
    }
    return table.toString();
  }

  /** Each client starts at another query. */
  private static List<Callable<Duration>> clients(Suite suite, Sessions sessions, Contender setting)
      throws SQLException {
    List<Callable<Duration>> clients = new ArrayList<>();
    for (int client = 0; client < CLIENTS; client++) {
      Session session = sessions.open(setting, Map.of("sieve.planCache", "auto"));
      List<PreparedStatement> statements = new ArrayList<>();
      for (Workload workload : suite.workloads()) {
        statements.add(session.newStatement(workload.sql()));
      }
      Collections.rotate(statements, client);
      clients.add(
          () -> {
            Duration total = Duration.ZERO;
            for (PreparedStatement statement : statements) {
              total = total.plus(Session.time(statement));
            }
            return total;
          });
    }
    return clients;
  }
}
