package dev.sieve.bench.sql;

import com.google.common.collect.Iterables;
import dev.sieve.bench.MarkdownTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Times every engine on the list, join and TPC-H workloads. */
public final class EngineReport {
  private static final double TPCH_SCALE = 0.1;
  private static final double QUICK_TPCH_SCALE = 0.01;

  /** Stock runs these as nested loops, for minutes, so they are left out of its mean. */
  private static final Set<String> BEYOND_STOCK = Set.of("Q19");

  /** Calcite takes many seconds to plan these, on each engine. */
  private static final Set<String> SLOW_TO_PLAN = Set.of("Q7");

  private final Set<String> skipped;
  private final int rounds;
  private final double tpchScale;
  private final Consumer<String> progress;
  private final List<Timings> timed = new ArrayList<>();

  public EngineReport(boolean quick, Consumer<String> progress) {
    this.skipped = quick ? SLOW_TO_PLAN : Set.of();
    this.rounds = quick ? 3 : 7;
    this.tpchScale = quick ? QUICK_TPCH_SCALE : TPCH_SCALE;
    this.progress = progress;
  }

  /** The list and join workloads. Every engine runs all of them before any is timed. */
  public String listsAndJoins() throws SQLException, IOException {
    try (Trial lists = new Trial(SeededSuites.lists(SeededSuites.PROBE_ROWS), progress);
        Trial joins = new Trial(SeededSuites.joins(SeededSuites.PROBE_ROWS), progress)) {
      for (Engine engine : Engine.MAIN) {
        lists.enter(engine, workload -> true);
        joins.enter(engine, workload -> true);
      }
      return table(lists, Engine.MAIN) + table(joins, Engine.MAIN);
    }
  }

  /** TPC-H, and its three queries that suit the prefilter with and without it. */
  public String tpch() throws SQLException, IOException {
    Suite suite = Suite.tpch(tpchScale).only(name -> !skipped.contains(name));
    Set<String> prefiltered = Set.of("Q8", "Q9", "Q17");
    List<Engine> engines =
        List.of(Engine.DUCKDB, Engine.STOCK, Engine.ROWS, Engine.ARROW, Engine.ARROW_TWO_THREADS);
    List<Engine> without = List.of(Engine.ROWS_WITHOUT_PREFILTER, Engine.ARROW_WITHOUT_PREFILTER);
    try (Trial trial = new Trial(suite, progress)) {
      for (Engine engine : engines) {
        trial.enter(
            engine, workload -> engine != Engine.STOCK || !BEYOND_STOCK.contains(workload.name()));
      }
      for (Engine engine : without) {
        trial.enter(engine, workload -> prefiltered.contains(workload.name()));
      }
      String all = table(trial, Engine.MAIN.stream().filter(engines::contains).toList());
      Timings three =
          new Timings(
              "The prefilter on TPC-H",
              suite.only(prefiltered::contains).workloads(),
              Iterables.getLast(timed).millis());
      return all + three.table(List.of(Engine.ROWS, without.get(0), Engine.ARROW, without.get(1)));
    }
  }

  /** The geometric means of all that has been timed. */
  public String summary() {
    MarkdownTable table =
        new MarkdownTable(
            "Speed-ups, geometric mean",
            List.of(
                "Workloads",
                "Engine",
                "Against stock",
                "Worst case against stock",
                "Against DuckDB"));
    for (Timings suite : timed) {
      for (Engine engine : List.of(Engine.ROWS, Engine.ARROW, Engine.ARROW_TWO_THREADS)) {
        table.row(
            List.of(
                suite.suite(),
                engine.label(),
                MarkdownTable.times(suite.meanSpeedUp(engine, Engine.STOCK)),
                MarkdownTable.times(suite.worstSpeedUp(engine, Engine.STOCK)),
                MarkdownTable.times(suite.meanSpeedUp(engine, Engine.DUCKDB))));
      }
    }
    return timed.isEmpty() ? "" : table.toString();
  }

  /** An SVG chart of all that has been timed, if anything has. */
  public Optional<String> chart() {
    return timed.isEmpty() ? Optional.empty() : Optional.of(SpeedChart.draw(timed));
  }

  private String table(Trial trial, List<Engine> engines) throws SQLException {
    timed.add(trial.time(rounds));
    return Iterables.getLast(timed).table(engines);
  }
}
