package dev.sieve.cli.compare;

import dev.sieve.cli.answer.Verdict;
import dev.sieve.cli.engine.Database;
import dev.sieve.cli.engine.Engine;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.script.Query;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A workload and the engines to run it on. They take turns, so that neither is timed beside the
 * other, and so that an embedded database is open in one JVM at a time.
 *
 * @param fallback holds the same data, and checks the queries that stock does not answer
 * @param limit the time allowed to plan a query, and again to run it
 * @param runs the most executions of a query to take the best of
 */
public record Comparison(
    List<Query> queries,
    Properties properties,
    @Nullable Database fallback,
    Duration limit,
    int runs) {

  public Report run(PrintWriter progress) throws EngineException {
    List<Outcome> onSieve;
    try (Engine sieve = new Engine("Sieve", Database.sieve(properties), limit)) {
      onSieve = new Timing(sieve, runs, progress).measure(queries);
    }
    try (Engine stock = new Engine("stock", Database.stock(properties), limit);
        Engine second = fallback == null ? null : new Engine("DuckDB", fallback, limit)) {
      List<Outcome> onStock = new Timing(stock, runs, progress).measure(queries);
      Referee referee = new Referee(stock, second);
      List<Result> results = new ArrayList<>();
      for (int i = 0; i < queries.size(); i++) {
        Verdict verdict = referee.judge(queries.get(i), onStock.get(i), onSieve.get(i));
        results.add(new Result(queries.get(i), onStock.get(i), onSieve.get(i), verdict));
      }
      return new Report(results);
    }
  }
}
