package dev.sieve.bench.report;

import dev.sieve.bench.MarkdownTable;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Samples;
import dev.sieve.bench.sql.Timings;
import dev.sieve.bench.sql.Workload;
import java.util.List;
import java.util.stream.Stream;

/** The headline tables: Sieve against stock and DuckDB, for each suite that ran on a peer. */
public final class Summary {
  private static final String LEGEND = "times as fast: geometric mean (worst case)";

  private Summary() {}

  public static String of(List<Timings> suites) {
    List<Timings> whole = measuring(suites, Measure.WHOLE);
    List<Timings> operators = measuring(suites, Measure.RUN);
    return (whole.isEmpty() ? "" : wholeQueries(whole))
        + (operators.isEmpty() ? "" : operators(operators));
  }

  private static List<Timings> measuring(List<Timings> suites, Measure measure) {
    return suites.stream()
        .filter(timings -> timings.suite().measure() == measure && !sieves(timings).isEmpty())
        .toList();
  }

  private static String wholeQueries(List<Timings> suites) {
    MarkdownTable table =
        new MarkdownTable(
            "Whole queries, " + LEGEND,
            List.of(
                "Queries",
                "Engine",
                "Against stock, with planning",
                "Against stock, run only",
                "Against DuckDB, with planning",
                "Against DuckDB, run only"));
    for (Timings timings : suites) {
      for (Contender sieve : sieves(timings)) {
        table.row(
            List.of(
                timings.suite().title(),
                sieve.label(),
                againstStock(timings, Measure.WHOLE, sieve),
                againstStock(timings, Measure.RUN, sieve),
                againstDuckDb(timings, Measure.WHOLE, sieve),
                againstDuckDb(timings, Measure.RUN, sieve)));
      }
    }
    return table + caveats(suites);
  }

  private static String operators(List<Timings> suites) {
    MarkdownTable table =
        new MarkdownTable(
            "Operators, run only, " + LEGEND,
            List.of("Workloads", "Engine", "Against stock", "Against DuckDB"));
    for (Timings timings : suites) {
      for (Contender sieve : sieves(timings)) {
        table.row(
            List.of(
                timings.suite().title(),
                sieve.label(),
                againstStock(timings, Measure.RUN, sieve),
                againstDuckDb(timings, Measure.RUN, sieve)));
      }
    }
    return table + caveats(suites);
  }

  /** Sieve's main engines, in the suites that set them against DuckDB. */
  private static List<Contender> sieves(Timings timings) {
    boolean hasPeer =
        timings.suite().gains().stream()
            .anyMatch(
                gain -> gain.contender().isSieve() && gain.peer() == gain.contender().duckDbPeer());
    return Stream.of(
            Contender.ROWS,
            Contender.ARROW,
            Contender.ARROW_CACHED,
            Contender.ARROW2,
            Contender.ARROW_AUTO,
            Contender.PARQUET)
        .filter(engine -> hasPeer && timings.suite().contenders().contains(engine))
        .toList();
  }

  private static String againstStock(Timings timings, Measure measure, Contender sieve) {
    return SpeedUps.of(timings, measure, sieve, Contender.STOCK, Contender.TUNED).toString();
  }

  private static String againstDuckDb(Timings timings, Measure measure, Contender sieve) {
    return SpeedUps.of(timings, measure, sieve, sieve.duckDbPeer()).toString();
  }

  /** Says which figures are missing or thin. */
  private static String caveats(List<Timings> suites) {
    StringBuilder text = new StringBuilder();
    for (Timings timings : suites) {
      List<Contender> stocks =
          timings.suite().contenders().stream().filter(Contender::isStock).toList();
      int missing = 0;
      int thin = 0;
      for (Workload workload : timings.suite().workloads()) {
        List<Samples> answered =
            stocks.stream()
                .map(stock -> timings.of(workload, stock))
                .filter(samples -> samples.failure() == null)
                .toList();
        if (answered.isEmpty()) {
          missing++;
        } else if (answered.stream()
            .allMatch(samples -> samples.isOneSample(timings.suite().measure()))) {
          thin++;
        }
      }
      if (!stocks.isEmpty() && missing + thin > 0) {
        text.append(
            "\n- %s: of stock's %d times, %d are one sample, and %d are left out, as it gave no right answer in time."
                .formatted(
                    timings.suite().title(), timings.suite().workloads().size(), thin, missing));
      }
      for (Contender engine : timings.suite().contenders()) {
        long single =
            timings.suite().workloads().stream()
                .filter(
                    workload -> timings.of(workload, engine).isOneSample(timings.suite().measure()))
                .count();
        if (!engine.isStock() && single > 0) {
          text.append(
              "\n- %s, %s: %d times are one sample."
                  .formatted(timings.suite().title(), engine.label(), single));
        }
      }
    }
    return text.isEmpty() ? "" : text + "\n";
  }
}
