package dev.sieve.bench.sql;

import com.google.common.collect.ImmutableList;
import dev.sieve.data.Dataset;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Queries, their data, and the engines that they are timed on.
 *
 * @param properties the connection properties that Calcite needs for the queries
 * @param measure what the suite is about
 * @param seconds the time that the suite takes in a full run
 * @param gains the pairs of engines that its table compares
 * @param baselineLabel the heading over each workload's time against its baseline's
 */
public record Suite(
    String title,
    Dataset data,
    Map<String, String> properties,
    List<Workload> workloads,
    List<Contender> contenders,
    Measure measure,
    double seconds,
    List<Gain> gains,
    String baselineLabel) {

  /** How many times as fast one engine is as another. */
  public record Gain(String label, Contender contender, Contender peer) {}

  private static final ImmutableList<Gain> AGAINST_DUCKDB =
      ImmutableList.of(
          new Gain("Rows against DuckDB", Contender.ROWS, Contender.DUCKDB),
          new Gain("Arrow against DuckDB", Contender.ARROW, Contender.DUCKDB));

  /** A suite that times the runs of prepared statements, on the main engines. */
  public static Suite of(String title, Dataset data, double seconds, List<Workload> workloads) {
    return new Suite(
        title,
        data,
        Map.of("caseSensitive", "false"),
        workloads,
        List.of(
            Contender.TUNED,
            Contender.DUCKDB,
            Contender.ROWS,
            Contender.ARROW,
            Contender.DUCKDB2,
            Contender.ARROW2),
        Measure.RUN,
        seconds,
        AGAINST_DUCKDB,
        "");
  }

  public Suite on(Contender... engines) {
    return new Suite(
        title,
        data,
        properties,
        workloads,
        List.of(engines),
        measure,
        seconds,
        gains,
        baselineLabel);
  }

  public Suite comparing(Gain... pairs) {
    return new Suite(
        title,
        data,
        properties,
        workloads,
        contenders,
        measure,
        seconds,
        List.of(pairs),
        baselineLabel);
  }

  public Suite measuring(Measure what, String baselineHeading) {
    return new Suite(
        title, data, properties, workloads, contenders, what, seconds, gains, baselineHeading);
  }

  public Suite withProperties(Map<String, String> needed) {
    return new Suite(
        title, data, needed, workloads, contenders, measure, seconds, gains, baselineLabel);
  }

  /** The same suite with only some of its workloads. */
  public Suite only(Predicate<Workload> wanted) {
    return new Suite(
        title,
        data,
        properties,
        workloads.stream().filter(wanted).toList(),
        contenders,
        measure,
        seconds,
        gains,
        baselineLabel);
  }

  /** The workloads, each after its baseline. */
  public List<Workload> withBaselines() {
    return workloads.stream()
        .flatMap(w -> Stream.concat(Stream.ofNullable(w.baseline()), Stream.of(w)))
        .distinct()
        .toList();
  }
}
