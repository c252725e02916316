package dev.sieve.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sieve.cli.compare.Comparison;
import dev.sieve.cli.compare.Report;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.script.Query;
import dev.sieve.cli.script.QueryReader;
import dev.sieve.cli.script.ScriptException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code sieve compare}. */
@Command(
    name = "compare",
    description = {
      "Runs queries on stock Calcite and on Sieve, checks that the answers agree, and prints the"
          + " times.",
      "With no arguments it runs the 22 queries of TPC-H. Anything but a query is refused before"
          + " anything runs."
    },
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Sieve answered every query, and no answer differs",
      "1:An answer differs, or Sieve failed or ran out of time",
      "2:Nothing was compared: a bad option, file or model"
    },
    footerHeading = SieveCommand.ENVIRONMENT_HEADING,
    footer = SieveCommand.ENVIRONMENT)
@SuppressWarnings("FieldCanBeFinal") // picocli sets the fields
final class CompareCommand implements Callable<Integer> {
  /** Stock takes minutes over a few of the TPC queries, and Sieve a fraction of a second. */
  private static final double STOCK_TPC_TIMEOUT = 4;

  private static final double TIMEOUT = 60;

  @Spec private @Nullable CommandSpec spec;

  @Mixin private DataOptions data = new DataOptions();

  @Parameters(
      paramLabel = "[FOLDER] FILE",
      description =
          "UTF-8 files of queries, with ; between them, and before those a folder of Parquet or"
              + " Arrow files to run them on.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--arrow",
      description = "Read the TPC data from Arrow files, not from rows on the heap.")
  private boolean arrow;

  @Option(names = "--parquet", description = "Read the TPC data from Parquet files.")
  private boolean parquet;

  @Option(
      names = {"-q", "--queries"},
      paramLabel = "N",
      split = ",",
      description = "Run only these TPC queries, such as 4,16,21.")
  private List<Integer> numbers = new ArrayList<>();

  @Option(names = "--plans", description = "Print both engines' plans.")
  private boolean plans;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "The time allowed to plan a query, and again to run it. Default: 60, but 4 for stock on the TPC queries at scale 0.1.")
  private @Nullable Double seconds;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Report the best of up to N warm rounds. Default: 10.")
  private int runs = 10;

  @Option(
      names = "--apart",
      description = "Open one engine at a time, for a database that allows one process.")
  private boolean apart;

  @Override
  public Integer call() throws ScriptException, EngineException, IOException {
    Path folder = !paths.isEmpty() && Files.isDirectory(paths.get(0)) ? paths.get(0) : null;
    List<Path> files = paths.subList(folder == null ? 0 : 1, paths.size());
    checkArgument(folder == null || !files.isEmpty(), "A folder needs a file of queries after it");
    double timeout = seconds != null ? seconds : TIMEOUT;
    double stockTimeout =
        seconds == null && files.isEmpty()
            ? Math.min(timeout, STOCK_TPC_TIMEOUT * Math.max(1, 10 * data.scale()))
            : timeout;
    checkArgument(timeout >= 0.001, "--timeout must be 0.001 seconds or more: %s", timeout);
    checkArgument(runs >= 1, "--runs must be 1 or more: %s", runs);
    checkArgument(!(arrow && parquet), "--arrow cannot go with --parquet");
    checkArgument(
        !((arrow || parquet) && (data.hasModel() || folder != null)),
        "%s is for the TPC data, and cannot go with --model or a folder",
        arrow ? "--arrow" : "--parquet");

    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    PrintWriter progress = spec.commandLine().getErr();
    Properties own = folder == null ? null : data.ownFolder(folder, progress);
    List<Query> queries = queries(files, new QueryReader(own == null ? data.dialect() : own));
    Properties properties = own == null ? generated(progress) : own;
    // Each round times the planning again.
    properties.putIfAbsent("sieve.planCache", "0");
    Report report =
        new Comparison(
                queries,
                properties,
                // A user's own queries may mean something else in another dialect.
                files.isEmpty() ? data.duckDb(progress) : null,
                Duration.ofMillis(Math.round(timeout * 1000)),
                Duration.ofMillis(Math.round(stockTimeout * 1000)),
                runs,
                apart)
            .run(progress);
    progress.println();
    if (plans) {
      report.printPlans(out);
    }
    report.print(out);
    return report.passed() ? 0 : 1;
  }

  private Properties generated(PrintWriter progress) throws IOException {
    if (parquet) {
      return data.generatedParquetFolder(progress);
    }
    return arrow ? data.generatedArrowFolder(progress) : data.modelOrRows(progress);
  }

  private List<Query> queries(List<Path> files, QueryReader reader) throws ScriptException {
    if (files.isEmpty()) {
      checkArgument(!data.hasModel(), "--model needs a file of queries to run");
      return benchmarkQueries(reader);
    }
    checkArgument(numbers.isEmpty(), "--queries picks TPC queries, and cannot go with a file");
    List<Query> queries = new ArrayList<>();
    for (Path file : files) {
      queries.addAll(reader.read(file));
    }
    return queries;
  }

  private List<Query> benchmarkQueries(QueryReader reader) throws ScriptException {
    List<Query> queries = new ArrayList<>();
    for (Map.Entry<String, String> named : data.benchmark().statements(numbers).entrySet()) {
      Query query = Iterables.getOnlyElement(reader.parse(named.getKey(), named.getValue()));
      queries.add(new Query(named.getKey(), query.sql(), query.uncut()));
    }
    return queries;
  }
}
