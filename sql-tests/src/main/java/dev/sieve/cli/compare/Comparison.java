package dev.sieve.cli.compare;

import com.google.common.collect.Comparators;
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
 * A workload and the engines to run it on.
 *
 * @param fallback holds the same data, and checks the queries that stock does not answer as Sieve
 *     does
 * @param limit the time that Sieve has to plan a query, and again to run it
 * @param stockLimit the same for stock
 * @param runs the most times that a query is timed
 * @param apart whether only one engine may be open at a time, as an embedded database may demand
 */
public record Comparison(
    List<Query> queries,
    Properties properties,
    @Nullable Database fallback,
    Duration limit,
    Duration stockLimit,
    int runs,
    boolean apart) {
  /** DuckDB is not timed, and so need not keep to a short limit. */
  private static final Duration FALLBACK_LIMIT = Duration.ofMinutes(1);

  public Report run(PrintWriter progress) throws EngineException {
    try (Engine sieve = new Engine("Sieve", Database.sieve(properties), limit);
        Engine stock = new Engine("stock", Database.stock(properties), stockLimit);
        Engine second =
            fallback == null
                ? null
                : new Engine("DuckDB", fallback, Comparators.max(limit, FALLBACK_LIMIT))) {
      List<List<Outcome>> outcomes = measure(sieve, stock, progress);
      Referee referee = new Referee(stock, second);
      List<Result> results = new ArrayList<>();
      for (int i = 0; i < queries.size(); i++) {
        Outcome onSieve = outcomes.get(0).get(i);
        Outcome onStock = outcomes.get(1).get(i);
        results.add(
            new Result(
                queries.get(i), onStock, onSieve, referee.judge(queries.get(i), onStock, onSieve)));
      }
      return new Report(results);
    }
  }

  private List<List<Outcome>> measure(Engine sieve, Engine stock, PrintWriter progress)
      throws EngineException {
    progress.println("Starting the engines");
    sieve.start();
    if (!apart && startsBeside(stock, progress)) {
      return new Timing(List.of(sieve, stock), runs, progress).measure(queries);
    }
    List<Outcome> onSieve = new Timing(List.of(sieve), runs, progress).measure(queries).get(0);
    sieve.close();
    stock.start();
    return List.of(onSieve, new Timing(List.of(stock), runs, progress).measure(queries).get(0));
  }

  private static boolean startsBeside(Engine stock, PrintWriter progress) {
    try {
      stock.start();
      return true;
    } catch (EngineException e) {
      progress.println("Beside Sieve, " + e.getMessage() + ". Running one engine after the other");
      return false;
    }
  }
}
