package dev.sieve.bench.sql;

import com.google.common.math.Stats;
import dev.sieve.bench.MarkdownTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Measures what a second thread gains on Arrow. No other engine runs, because on a small machine
 * the work that it leaves to the collector and the compiler takes the second core.
 */
public final class ThreadsReport {
  private ThreadsReport() {}

  public static String run(boolean quick, Consumer<String> progress)
      throws SQLException, IOException {
    MarkdownTable table =
        new MarkdownTable(
            "A second thread, ms per query", List.of("Query", "1 thread", "2 threads", "Gain"));
    List<Double> logs = new ArrayList<>();
    for (IntFunction<Suite> suite :
        List.<IntFunction<Suite>>of(SeededSuites::lists, SeededSuites::joins)) {
      try (Trial trial = new Trial(suite.apply(SeededSuites.PROBE_ROWS), progress)) {
        trial.enter(Engine.ARROW, workload -> true);
        trial.enter(Engine.ARROW_TWO_THREADS, workload -> true);
        Timings timings = trial.time(quick ? 5 : 40);
        for (Workload workload : timings.workloads()) {
          double gain = timings.speedUp(workload, Engine.ARROW_TWO_THREADS, Engine.ARROW);
          logs.add(Math.log(gain));
          table.row(
              List.of(
                  workload.name(),
                  MarkdownTable.number(timings.of(workload, Engine.ARROW)),
                  MarkdownTable.number(timings.of(workload, Engine.ARROW_TWO_THREADS)),
                  MarkdownTable.times(gain)));
        }
      }
    }
    return table
        + "\nThe geometric mean of the gains is "
        + MarkdownTable.times(Math.exp(Stats.meanOf(logs)))
        + ".\n";
  }
}
