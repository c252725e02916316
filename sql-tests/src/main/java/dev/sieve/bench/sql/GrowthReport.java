package dev.sieve.bench.sql;

import dev.sieve.bench.MarkdownTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Measures how a join's time and memory grow when both of its inputs are ten times as long. */
public final class GrowthReport {
  private static final Pattern BUILD = Pattern.compile("build rows = (\\d+), build bytes = (\\d+)");
  private static final List<Engine> ENGINES = List.of(Engine.ROWS, Engine.ARROW);
  private static final int FACTOR = 10;

  private GrowthReport() {}

  private record Sample(int rows, Timings timings, Map<Workload, Double> bytesPerBuildRow) {
    String nanosPerRow(Workload workload, Engine engine) {
      return MarkdownTable.number(timings.of(workload, engine) * 1e6 / rows);
    }

    String bytes(Workload workload) {
      return MarkdownTable.number(bytesPerBuildRow.getOrDefault(workload, Double.NaN));
    }
  }

  public static String run(boolean quick, Consumer<String> progress)
      throws SQLException, IOException {
    int rows = quick ? SeededSuites.PROBE_ROWS / FACTOR : SeededSuites.PROBE_ROWS;
    Sample small = sample(rows, progress);
    Sample large = sample(FACTOR * rows, progress);
    MarkdownTable table =
        new MarkdownTable(
            String.format(
                Locale.ROOT, "Growth from %,d to %,d probe rows", small.rows(), large.rows()),
            List.of("Query", "ns per row, rows", "ns per row, Arrow", "Bytes per build row, rows"));
    for (Workload workload : small.timings().workloads()) {
      table.row(
          List.of(
              workload.name(),
              small.nanosPerRow(workload, Engine.ROWS)
                  + " → "
                  + large.nanosPerRow(workload, Engine.ROWS),
              small.nanosPerRow(workload, Engine.ARROW)
                  + " → "
                  + large.nanosPerRow(workload, Engine.ARROW),
              small.bytes(workload) + " → " + large.bytes(workload)));
    }
    return table.toString();
  }

  private static Sample sample(int rows, Consumer<String> progress)
      throws SQLException, IOException {
    Suite suite = SeededSuites.joins(rows);
    try (Trial trial = new Trial(suite, progress);
        Connection connection = Engine.ROWS.open(suite.tables())) {
      for (Engine engine : ENGINES) {
        trial.enter(engine, workload -> true);
      }
      Map<Workload, Double> bytes = new HashMap<>();
      for (Workload workload : suite.workloads()) {
        bytes.put(workload, bytesPerBuildRow(connection, workload));
      }
      return new Sample(rows, trial.time(5), bytes);
    }
  }

  private static double bytesPerBuildRow(Connection connection, Workload workload)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet plan = statement.executeQuery("explain analyze " + workload.sql())) {
      plan.next();
      MatchResult build = BUILD.matcher(plan.getString(1)).results().findFirst().orElseThrow();
      return Double.parseDouble(build.group(2)) / Double.parseDouble(build.group(1));
    }
  }
}
