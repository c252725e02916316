package dev.sieve.bench.report;

import dev.sieve.bench.MarkdownTable;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Timings;
import dev.sieve.bench.sql.Workload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How many times as fast an engine is as its peer, on each workload that both answered.
 *
 * @param ratios by the workload's name
 */
record SpeedUps(Map<String, Double> ratios) {
  /** With several peers, each workload counts against the fastest. */
  static SpeedUps of(Timings timings, Measure measure, Contender contender, Contender... peers) {
    Map<String, Double> ratios = new LinkedHashMap<>();
    for (Workload workload : timings.suite().workloads()) {
      double peer =
          Stream.of(peers)
              .mapToDouble(each -> timings.millis(workload, each, measure))
              .filter(Double::isFinite)
              .min()
              .orElse(Double.NaN);
      double ratio = peer / timings.millis(workload, contender, measure);
      if (Double.isFinite(ratio)) {
        ratios.put(workload.name(), ratio);
      }
    }
    return new SpeedUps(ratios);
  }

  String on(Workload workload) {
    return MarkdownTable.times(ratios.getOrDefault(workload.name(), Double.NaN));
  }

  String geometricMean() {
    return MarkdownTable.times(
        Math.exp(ratios.values().stream().mapToDouble(Math::log).average().orElse(Double.NaN)));
  }

  String worst() {
    return MarkdownTable.times(ratios.values().stream().min(Double::compare).orElse(Double.NaN));
  }

  /** The mean, with the worst case in brackets. */
  @Override
  public String toString() {
    return ratios.isEmpty() ? geometricMean() : geometricMean() + " (" + worst() + ")";
  }
}
