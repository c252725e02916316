package dev.sieve.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Tpc;
import dev.sieve.bench.jmh.SetReport;
import dev.sieve.bench.report.SuiteTable;
import dev.sieve.bench.report.Summary;
import dev.sieve.bench.sql.ClientLoad;
import dev.sieve.bench.sql.Contender;
import dev.sieve.bench.sql.Measure;
import dev.sieve.bench.sql.Suite;
import dev.sieve.bench.sql.Timings;
import dev.sieve.bench.sql.Trial;
import dev.sieve.bench.sql.TrialOptions;
import dev.sieve.bench.suite.Part;
import dev.sieve.data.DataCache;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code sieve bench}. */
@Command(
    name = "bench",
    description = {
      "Times Sieve beside stock Calcite and DuckDB, checks every answer against DuckDB's, and prints Markdown tables.",
      "With no part named it runs all but 'sets', in about 25 minutes, once the data is generated. That needs a heap of 4 GB. Run nothing beside it."
    },
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Sieve gave the right answer to every query",
      "1:It did not",
      "2:A bad option"
    },
    footerHeading = SieveCommand.ENVIRONMENT_HEADING,
    footer = SieveCommand.ENVIRONMENT)
@SuppressWarnings("FieldCanBeFinal") // picocli sets the fields
final class BenchCommand implements Callable<Integer> {
  private static final double FULL_SCALE = 0.1;
  private static final double QUICK_SCALE = 0.01;
  private static final double CLIENT_SECONDS = 30;
  private static final double QUICK_SHARE = 0.25;

  /** The largest table of the suites has 200 million rows at scale 1. */
  private static final double MAX_SCALE = 10;

  @Spec private @Nullable CommandSpec spec;

  @Parameters(paramLabel = "PART", description = "Run only these: ${COMPLETION-CANDIDATES}.")
  private List<Part> parts = new ArrayList<>();

  @Option(
      names = {"-q", "--queries"},
      paramLabel = "PATTERN",
      split = ",",
      description =
          "Run only some queries: a TPC number, or a regular expression that is found in the name, in any case.")
  private List<String> patterns = new ArrayList<>();

  @Option(
      names = {"-e", "--engines"},
      paramLabel = "ENGINE",
      split = ",",
      description = "Use these in place of each part's own, in any case: ${COMPLETION-CANDIDATES}.")
  private List<Contender> contenders = new ArrayList<>();

  @Option(
      names = {"-s", "--seconds"},
      paramLabel = "N",
      description = "The time for all the parts together. Checking the answers can take longer.")
  private @Nullable Double seconds;

  @Option(
      names = {"-m", "--measure"},
      paramLabel = "WHAT",
      split = ",",
      description = "Spend the time only on these: prepare, whole (prepare and first run), run.")
  private List<Measure> measures = new ArrayList<>();

  @Option(names = "--check", description = "Check the answers, and time nothing.")
  private boolean check;

  @Option(names = "--explain", description = "Print each query, and Sieve's EXPLAIN ANALYZE of it.")
  private boolean explain;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "The TPC scale. Other tables have a million rows at the default, 0.1.")
  private @Nullable Double scale;

  @Option(names = "--quick", description = "Use scale 0.01 and a quarter of the time.")
  private boolean quick;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The time that stock has to plan a query, and again to run it. Default: 1.5.")
  private double timeout = 1.5;

  @Option(
      names = {"-P", "--property"},
      paramLabel = "NAME=VALUE",
      description = "A connection property for Sieve. May be repeated.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Mixin private CacheOption cache = new CacheOption();

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where performance.md goes. Default: ${DEFAULT-VALUE}.")
  private Path output = Path.of("target", "bench");

  @Override
  public Integer call()
      throws IOException, SQLException, RunnerException, InterruptedException, ExecutionException {
    checkArgument(timeout >= 0.001, "--timeout must be 0.001 seconds or more: %s", timeout);
    checkArgument(seconds == null || seconds >= 0, "--seconds must be 0 or more: %s", seconds);
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    PrintWriter progress = spec.commandLine().getErr();
    List<Suite> suites = suites();
    checkArgument(
        !suites.isEmpty() || parts.contains(Part.SETS) || parts.contains(Part.CLIENTS),
        "no query matches %s",
        patterns);
    double share =
        seconds == null
            ? quick ? QUICK_SHARE : 1
            : seconds / suites.stream().mapToDouble(Suite::seconds).sum();
    DataCache data = cache.open(progress);
    if (!check) {
      Files.createDirectories(output);
    }

    List<Timings> results = new ArrayList<>();
    StringBuilder tables = new StringBuilder();
    for (Suite suite : suites) {
      Timings timings =
          Trial.run(
              suite, data, options(suite, check ? 0 : share), out::println, progress::println);
      results.add(timings);
      String table = check ? SuiteTable.verdicts(timings) : SuiteTable.of(timings);
      out.println(table);
      tables.append(table);
    }
    if (!check && (parts.isEmpty() ? patterns.isEmpty() : parts.contains(Part.CLIENTS))) {
      Duration budget = Duration.ofMillis(Math.round(1000 * CLIENT_SECONDS * Math.min(1, share)));
      String table = ClientLoad.run(Part.TPCH.suites(size()).get(0), data, budget);
      out.println(table);
      tables.append(table);
    }
    if (parts.contains(Part.SETS)) {
      String table = "\n" + SetReport.run(quick, progress::println);
      out.println(table);
      tables.append(table);
    }
    if (!check) {
      String summary =
          Summary.of(results) + (tables.indexOf("†") < 0 ? "" : "\nA time with † is one sample.\n");
      out.println(summary);
      Path file =
          Files.writeString(output.resolve("performance.md"), (summary + tables).stripLeading());
      progress.println("The tables are in " + file);
    }
    return results.stream().allMatch(Timings::passed) ? 0 : 1;
  }

  private double size() {
    return scale != null ? scale : quick ? QUICK_SCALE : FULL_SCALE;
  }

  private List<Suite> suites() {
    double size = size();
    checkArgument(
        size >= Tpc.H.minScale() && size <= MAX_SCALE,
        "--scale must be from %s to %s: %s",
        Tpc.H.minScale(),
        MAX_SCALE,
        size);
    List<Pattern> names =
        patterns.stream()
            .map(
                text ->
                    Pattern.compile(
                        text.matches("(?i)q?\\d+")
                            ? "^Q" + text.replaceAll("\\D", "") + "(?!\\d)"
                            : text,
                        Pattern.CASE_INSENSITIVE))
            .toList();
    return (parts.isEmpty() ? Part.all() : new LinkedHashSet<>(parts))
        .stream()
            .flatMap(part -> part.suites(size).stream())
            .map(
                suite ->
                    suite.only(
                        workload ->
                            names.isEmpty()
                                || names.stream()
                                    .anyMatch(name -> name.matcher(workload.name()).find())))
            .map(
                suite ->
                    contenders.isEmpty()
                        ? suite
                        : suite.on(contenders.stream().distinct().toArray(Contender[]::new)))
            .filter(suite -> !suite.workloads().isEmpty())
            .toList();
  }

  private TrialOptions options(Suite suite, double share) {
    Set<Measure> own =
        switch (suite.measure()) {
          case PREPARE -> EnumSet.of(Measure.PREPARE);
          case WHOLE -> EnumSet.allOf(Measure.class);
          case RUN -> EnumSet.of(Measure.PREPARE, Measure.RUN);
        };
    return new TrialOptions(
        Duration.ofMillis(Math.round(1000 * share * suite.seconds())),
        Duration.ofMillis(Math.round(1000 * timeout)),
        measures.isEmpty() ? own : EnumSet.copyOf(measures),
        properties,
        explain);
  }
}
