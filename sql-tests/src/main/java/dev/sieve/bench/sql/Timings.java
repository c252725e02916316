package dev.sieve.bench.sql;

import dev.sieve.bench.MarkdownTable;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The median milliseconds that each engine took for each query of a suite. */
record Timings(String suite, List<Workload> workloads, Map<Workload, Map<Engine, Double>> millis) {
  /** NaN if the engine did not run the query. */
  double of(Workload workload, Engine engine) {
    return millis.getOrDefault(workload, Map.of()).getOrDefault(engine, Double.NaN);
  }

  double speedUp(Workload workload, Engine engine, Engine baseline) {
    return of(workload, baseline) / of(workload, engine);
  }

  /** The geometric mean over the queries that both engines ran. */
  double meanSpeedUp(Engine engine, Engine baseline) {
    return Math.exp(speedUps(engine, baseline).map(Math::log).average().orElse(Double.NaN));
  }

  double worstSpeedUp(Engine engine, Engine baseline) {
    return speedUps(engine, baseline).min().orElse(Double.NaN);
  }

  String table(List<Engine> engines) {
    MarkdownTable table =
        new MarkdownTable(
            suite + ", ms per query",
            Stream.concat(Stream.of("Query"), engines.stream().map(Engine::label)).toList());
    for (Workload workload : workloads) {
      table.row(
          Stream.concat(
                  Stream.of(workload.name()),
                  engines.stream().map(engine -> MarkdownTable.number(of(workload, engine))))
              .toList());
    }
    return table.toString();
  }

  private DoubleStream speedUps(Engine engine, Engine baseline) {
    return workloads.stream()
        .mapToDouble(workload -> speedUp(workload, engine, baseline))
        .filter(Double::isFinite);
  }
}
