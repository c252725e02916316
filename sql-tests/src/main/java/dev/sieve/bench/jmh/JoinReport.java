package dev.sieve.bench.jmh;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Stats;
import dev.sieve.bench.MarkdownTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the join benchmarks, and writes their results as Markdown tables. */
public final class JoinReport {
  private static final int BUILD = 100_000;

  private static final List<JoinCase> FIRST_MATCH =
      List.of(
          plain(1, 1, 1),
          plain(1, 1, 10),
          plain(1, 1, 50),
          plain(1, 1, 100),
          plain(2, 1, 10),
          plain(2, 1, 50),
          plain(2, 1, 100),
          plain(10, 1, 10),
          plain(10, 1, 50),
          plain(10, 1, 100),
          plain(1, 10, 50),
          plain(1, 100, 50),
          new JoinCase(BUILD, 10, 1, 50, JoinCase.Shape.SKEWED),
          new JoinCase(BUILD, 1, 1, 50, JoinCase.Shape.STRINGS));

  private static final List<JoinCase> PREFILTER =
      List.of(
          sparse(10, JoinCase.Shape.INTERLEAVED),
          sparse(10, JoinCase.Shape.CLUSTERED),
          sparse(10, JoinCase.Shape.FALLING),
          sparse(100, JoinCase.Shape.INTERLEAVED),
          sparse(10, JoinCase.Shape.ONE_BATCH),
          plain(1, 1, 10));

  private JoinReport() {}

  /** Semi and anti joins beside Calcite's. The quick form takes every seventh case. */
  public static String firstMatch(boolean quick, Consumer<String> progress) throws RunnerException {
    MarkdownTable table =
        new MarkdownTable(
            "First match, ms per join",
            List.of("Case", "Join", "Calcite", "Sieve, batches", "Sieve, rows"));
    List<Double> logs = new ArrayList<>();
    List<Double> batchLogs = new ArrayList<>();
    for (int i = 0; i < FIRST_MATCH.size(); i += quick ? 7 : 1) {
      JoinCase joinCase = FIRST_MATCH.get(i);
      progress.accept("Timing first match: " + joinCase.label());
      timeFirstMatch(joinCase)
          .forEach(
              (type, millis) -> {
                double calcite = millis.getOrDefault(FirstMatchBenchmark.CALCITE, Double.NaN);
                double sieve = millis.getOrDefault(FirstMatchBenchmark.SIEVE, Double.NaN);
                double batches = millis.getOrDefault(FirstMatchBenchmark.BATCHES, Double.NaN);
                logs.add(Math.log(calcite / sieve));
                batchLogs.add(Math.log(calcite / batches));
                table.row(
                    List.of(
                        joinCase.label(),
                        type,
                        MarkdownTable.number(calcite),
                        MarkdownTable.number(batches),
                        MarkdownTable.number(sieve)));
              });
    }
    return table
        + "\nThe geometric mean of the speed-ups is "
        + MarkdownTable.times(Math.exp(Stats.meanOf(batchLogs)))
        + " on batches, and "
        + MarkdownTable.times(Math.exp(Stats.meanOf(logs)))
        + " from rows to rows.\n";
  }

  /** Joins with the prefilter and without. The quick form takes every third case. */
  public static String prefilter(boolean quick, Consumer<String> progress) throws RunnerException {
    MarkdownTable table =
        new MarkdownTable(
            "The prefilter, ms per join", List.of("Case", "Join", "Without", "With", "Change"));
    for (int i = 0; i < PREFILTER.size(); i += quick ? 3 : 1) {
      JoinCase joinCase = PREFILTER.get(i);
      progress.accept("Timing the prefilter: " + joinCase.label());
      for (RunResult result : run(PrefilterBenchmark.class, joinCase, quick ? 5 : 15)) {
        double without = median(result, "millisWithout");
        double with = median(result, "millisWith");
        table.row(
            List.of(
                joinCase.label(),
                type(result),
                MarkdownTable.number(without),
                MarkdownTable.number(with),
                MarkdownTable.change(with, without)));
      }
    }
    return table.toString();
  }

  /** The milliseconds of the best iteration, by join type and then by contender. */
  private static Map<String, Map<String, Double>> timeFirstMatch(JoinCase joinCase)
      throws RunnerException {
    Map<String, Map<String, Double>> millis = new TreeMap<>();
    for (RunResult result : run(FirstMatchBenchmark.class, joinCase, 5)) {
      millis
          .computeIfAbsent(type(result), type -> new HashMap<>())
          .put(
              result.getParams().getParam("contender"),
              result.getPrimaryResult().getStatistics().getMin());
    }
    return millis;
  }

  /** Runs each combination of a benchmark's other parameters in a JVM of its own. */
  private static Collection<RunResult> run(Class<?> benchmark, JoinCase joinCase, int iterations)
      throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .include(benchmark.getName())
                .param("workload", joinCase.parameter())
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .forks(1)
                .jvmArgsAppend("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
                .warmupIterations(iterations)
                .warmupTime(TimeValue.milliseconds(150))
                .measurementIterations(iterations)
                .measurementTime(TimeValue.milliseconds(100))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .run();
  }

  private static String type(RunResult result) {
    return result.getParams().getParam("type").toLowerCase(Locale.ROOT);
  }

  private static double median(RunResult result, String counter) {
    return requireNonNull(result.getSecondaryResults().get(counter))
        .getStatistics()
        .getPercentile(50);
  }

  private static JoinCase plain(int step, int fanOut, int hitPercent) {
    return new JoinCase(BUILD, step, fanOut, hitPercent, JoinCase.Shape.INTERLEAVED);
  }

  private static JoinCase sparse(int hitPercent, JoinCase.Shape shape) {
    return new JoinCase(BUILD, 10, 1, hitPercent, shape);
  }
}
