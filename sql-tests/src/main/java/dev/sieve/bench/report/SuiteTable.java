package dev.sieve.bench.report;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.sieve.bench.MarkdownTable;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Samples;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Timings;
import dev.sieve.bench.sql.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A suite's times, with a line for each workload and a column for each engine. */
public final class SuiteTable {
  private final Timings timings;
  private final Suite suite;
  private final Map<String, SpeedUps> gains = new LinkedHashMap<>();

  /** The engine whose workloads are set against their baselines, if any has one. */
  private final @Nullable Contender subject;

  private SuiteTable(Timings timings) {
    this.timings = timings;
    this.suite = timings.suite();
    for (Suite.Gain gain : suite.gains()) {
      if (suite.contenders().containsAll(List.of(gain.contender(), gain.peer()))) {
        Measure measure = suite.measure() == Measure.PREPARE ? Measure.PREPARE : Measure.RUN;
        gains.put(gain.label(), SpeedUps.of(timings, measure, gain.contender(), gain.peer()));
      }
    }
    this.subject =
        Stream.of(Contender.ARROW, Contender.ROWS)
            .filter(
                engine -> suite.contenders().contains(engine) && !suite.baselineLabel().isEmpty())
            .findFirst()
            .orElse(null);
  }

  public static String of(Timings timings) {
    return new SuiteTable(timings).table() + remarks(timings);
  }

  /** Says how many answers were right, and what became of the others. */
  public static String verdicts(Timings timings) {
    StringBuilder text = new StringBuilder();
    List<Workload> workloads = timings.suite().workloads();
    for (Contender engine : timings.suite().contenders()) {
      if (engine.isSieve() || engine.isStock()) {
        long right =
            workloads.stream().filter(w -> timings.of(w, engine).failure() == null).count();
        text.append(
            "%s, %s: %d of %d answers agree with DuckDB's.\n"
                .formatted(timings.suite().title(), engine.label(), right, workloads.size()));
      }
    }
    return text + remarks(timings);
  }

  private static String remarks(Timings timings) {
    List<String> lines = new ArrayList<>(timings.notes());
    for (Contender engine : timings.suite().contenders()) {
      Multimap<String, String> byDetail = LinkedHashMultimap.create();
      for (Workload workload : timings.suite().withBaselines()) {
        Samples.Failure failure = timings.of(workload, engine).failure();
        if (failure != null) {
          byDetail.put(
              engine.isStock() && !failure.word().equals("timeout")
                  ? failure.word()
                  : failure.detail(),
              workload.name());
        }
      }
      byDetail
          .asMap()
          .forEach(
              (detail, names) ->
                  lines.add(engine.label() + ", " + String.join("; ", names) + ": " + detail));
    }
    return lines.stream()
        .map(line -> "\n- " + line)
        .collect(Collectors.joining("", "", lines.isEmpty() ? "" : "\n"));
  }

  private String table() {
    String unit =
        switch (suite.measure()) {
          case PREPARE -> "ms to prepare";
          case WHOLE -> "ms to prepare + first run (later runs)";
          case RUN -> "ms to run";
        };
    MarkdownTable table =
        new MarkdownTable(
            suite.title() + ", " + unit,
            line("Query", Contender::label, gains.keySet(), suite.baselineLabel()));
    for (Workload workload : suite.withBaselines()) {
      table.row(
          line(
              workload.name(),
              engine -> cell(timings.of(workload, engine)),
              ofGains(gain -> gain.on(workload)),
              MarkdownTable.times(againstBaseline(workload))));
    }
    if (suite.measure() != Measure.PREPARE) {
      table.row(
          line(
              "**Total of the runs**",
              engine -> total(engine, Measure.RUN, 1),
              ofGains(gain -> ""),
              ""));
    }
    table.row(
        line(
            "**Mean prepare**",
            engine -> total(engine, Measure.PREPARE, suite.workloads().size()),
            ofGains(gain -> ""),
            ""));
    if (!gains.isEmpty()) {
      table.row(line("**Geometric mean**", engine -> "", ofGains(SpeedUps::geometricMean), ""));
    }
    if (!gains.isEmpty() || subject != null) {
      double most =
          suite.workloads().stream()
              .mapToDouble(this::againstBaseline)
              .filter(Double::isFinite)
              .max()
              .orElse(Double.NaN);
      table.row(
          line("**Worst**", engine -> "", ofGains(SpeedUps::worst), MarkdownTable.times(most)));
    }
    return table.toString();
  }

  private List<String> line(
      String first, Function<Contender, String> cell, Collection<String> ratios, String last) {
    List<String> cells = Lists.newArrayList(first);
    suite.contenders().forEach(engine -> cells.add(cell.apply(engine)));
    cells.addAll(ratios);
    if (subject != null) {
      cells.add(last);
    }
    return cells;
  }

  private List<String> ofGains(Function<SpeedUps, String> cell) {
    return gains.values().stream().map(cell).toList();
  }

  private String cell(Samples samples) {
    Samples.Failure failure = samples.failure();
    if (failure != null) {
      return failure.word();
    }
    double prepare = samples.millis(Measure.PREPARE);
    String text =
        suite.measure() == Measure.WHOLE
            ? "%s + %s (%s)"
                .formatted(
                    MarkdownTable.number(prepare),
                    MarkdownTable.number(Math.max(0, samples.millis(Measure.WHOLE) - prepare)),
                    MarkdownTable.number(samples.millis(Measure.RUN)))
            : MarkdownTable.number(samples.millis(suite.measure()));
    return samples.isOneSample(suite.measure()) ? text + "†" : text;
  }

  /** A dash if the engine did not answer every workload. */
  private String total(Contender engine, Measure measure, int divisor) {
    return MarkdownTable.number(
        suite.workloads().stream().mapToDouble(w -> timings.millis(w, engine, measure)).sum()
            / divisor);
  }

  private double againstBaseline(Workload workload) {
    Workload baseline = workload.baseline();
    if (baseline == null || subject == null) {
      return Double.NaN;
    }
    Measure measure = suite.measure() == Measure.RUN ? Measure.RUN : Measure.PREPARE;
    return timings.millis(workload, subject, measure)
        / workload.size()
        / (timings.millis(baseline, subject, measure) / baseline.size());
  }
}
