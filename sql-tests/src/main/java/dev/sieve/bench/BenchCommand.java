package dev.sieve.bench;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.jmh.JoinReport;
import dev.sieve.bench.jmh.SetReport;
import dev.sieve.bench.sql.EngineReport;
import dev.sieve.bench.sql.GrowthReport;
import dev.sieve.bench.sql.OverheadReport;
import dev.sieve.bench.sql.ThreadsReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code bench} command. */
@Command(
    name = "bench",
    description = {
      "Times Sieve beside stock Calcite and DuckDB, and checks every answer.",
      "Prints Markdown tables, and writes them and a chart to a folder. The full run needs a heap of 5 GB. Run nothing beside it."
    })
public final class BenchCommand implements Callable<Integer> {
  /** A part of the benchmark. */
  enum Part {
    SQL,
    TPCH,
    THREADS,
    GROWTH,
    OVERHEAD,
    SETS,
    MATCH,
    PREFILTER
  }

  @Spec @Nullable CommandSpec spec;

  @Option(
      names = "--quick",
      description = "Take a few minutes: fewer rounds and cases, and TPC-H at scale 0.01.")
  boolean quick;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where performance.md and performance.svg go (default: ${DEFAULT-VALUE}).")
  Path output = Path.of("target", "bench");

  @Parameters(paramLabel = "PART", description = "Run only these: ${COMPLETION-CANDIDATES}.")
  List<Part> parts = new ArrayList<>();

  BenchCommand() {}

  @Override
  public Integer call() throws IOException, SQLException, RunnerException {
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    Consumer<String> progress = spec.commandLine().getErr()::println;
    Files.createDirectories(output);
    EngineReport engines = new EngineReport(quick, progress);
    StringBuilder tables = new StringBuilder();
    for (Part part : parts.isEmpty() ? EnumSet.allOf(Part.class) : EnumSet.copyOf(parts)) {
      String table = run(part, engines, progress);
      out.println(table);
      tables.append(table);
    }
    out.println(engines.summary());
    Files.writeString(
        output.resolve("performance.md"), (engines.summary() + tables).stripLeading());
    Optional<String> chart = engines.chart();
    if (chart.isPresent()) {
      Files.writeString(output.resolve("performance.svg"), chart.get());
    }
    progress.accept("The results are in " + output);
    return ExitCode.OK;
  }

  private String run(Part part, EngineReport engines, Consumer<String> progress)
      throws IOException, SQLException, RunnerException {
    return switch (part) {
      case SQL -> engines.listsAndJoins();
      case TPCH -> engines.tpch();
      case THREADS -> ThreadsReport.run(quick, progress);
      case GROWTH -> GrowthReport.run(quick, progress);
      case OVERHEAD -> OverheadReport.run(quick, progress);
      case SETS -> "\n" + SetReport.run(quick, progress);
      case MATCH -> JoinReport.firstMatch(quick, progress);
      case PREFILTER -> JoinReport.prefilter(quick, progress);
    };
  }
}
