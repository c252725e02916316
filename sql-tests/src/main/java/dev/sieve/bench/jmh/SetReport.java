package dev.sieve.bench.jmh;

import static dev.sieve.bench.jmh.LongSetBenchmark.FASTUTIL;
import static dev.sieve.bench.jmh.LongSetBenchmark.HASH_SET;

import com.google.errorprone.annotations.FormatMethod;
import dev.sieve.runtime.set.Strategy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the set benchmarks, and writes their results as the Markdown tables of docs/kernels.md. */
public final class SetReport {
  /** The nine cases on which DataFusion's byte index was measured. */
  private static final List<SetCase> REFERENCE =
      List.of(
          new SetCase(32, 64, 0, 0, 0),
          new SetCase(32, 64, 0, 50, 0),
          new SetCase(32, 256, 0, 0, 0),
          new SetCase(32, 256, 0, 50, 0),
          new SetCase(64, 32, 0, 0, 0),
          new SetCase(64, 32, 0, 50, 0),
          new SetCase(64, 128, 0, 0, 0),
          new SetCase(64, 128, 0, 50, 0),
          new SetCase(32, 64, 0, 50, 20));

  private static final List<SetCase> SIZES =
      IntStream.of(2, 3, 8, 256, 384, 512, 100_000, 1_000_000)
          .mapToObj(size -> new SetCase(64, size, 0, 50, 0))
          .toList();

  private static final List<SetCase> SPANS =
      List.of(
          new SetCase(32, 64, 64, 50, 0),
          new SetCase(32, 16, 1 << 18, 50, 0),
          new SetCase(32, 128, 1 << 18, 50, 0),
          new SetCase(32, 1_000, 1 << 18, 50, 0),
          new SetCase(32, 100_000, 12_800_000, 50, 0));

  private static final List<SetCase> BUILDS =
      List.of(
          new SetCase(64, 64, 0, 0, 0),
          new SetCase(64, 256, 0, 0, 0),
          new SetCase(64, 1_000, 0, 0, 0),
          new SetCase(64, 1_000, 1 << 18, 0, 0),
          new SetCase(64, 100_000, 0, 0, 0),
          new SetCase(64, 1_000_000, 0, 0, 0));

  private static final List<SetCase> STRINGS =
      List.of(
          new SetCase(32, 64, 1_000_000, 10, 0),
          new SetCase(32, 64, 1_000_000, 50, 0),
          new SetCase(32, 10_000, 1_000_000, 10, 0));

  private static final String PROBE = LongSetBenchmark.class.getName() + ".probe";

  private final SetTimer timer;
  private final StringBuilder out = new StringBuilder();

  private SetReport(SetTimer timer) {
    this.timer = timer;
  }

  /** Prints the report. The only argument is {@code --quick}. */
  public static void main(String[] args) throws RunnerException {
    boolean quick = Arrays.equals(args, new String[] {"--quick"});
    if (args.length > 0 && !quick) {
      System.err.println("The only option is --quick, not " + String.join(" ", args));
      System.exit(2);
    }
    System.out.print(run(quick, System.err::println));
  }

  /**
   * Returns the report, which takes under three minutes.
   *
   * @param quick whether to measure only the nine reference cases, which takes under a minute
   * @param progress is told of each case as it starts
   */
  public static String run(boolean quick, Consumer<String> progress) throws RunnerException {
    SetReport report = new SetReport(new SetTimer(progress));
    report.reference();
    if (!quick) {
      report.sweep("Sweep by size, ns per key", SIZES);
      report.sweep("Sweep by span, ns per key", SPANS);
      report.strings();
      report.construction();
    }
    return report.out.toString().stripLeading();
  }

  private void reference() throws RunnerException {
    List<String> contenders = strategiesAnd(REFERENCE, FASTUTIL, HASH_SET);
    header("The nine reference cases, ns per key", contenders, "Chosen", "Against fastutil");
    double logSpeedUp = 0;
    double worstLag = 1;
    for (SetCase setCase : REFERENCE) {
      List<SetCase> one = List.of(setCase);
      Map<String, Double> nanos =
          timer.time(PROBE, setCase, strategiesAnd(one, FASTUTIL, HASH_SET));
      String chosen = setCase.chosen().name();
      double time = nanos.getOrDefault(chosen, Double.NaN);
      double speedUp = nanos.getOrDefault(FASTUTIL, Double.NaN) / time;
      logSpeedUp += Math.log(speedUp);
      for (String strategy : strategiesAnd(one)) {
        worstLag = Math.max(worstLag, time / nanos.getOrDefault(strategy, Double.NaN));
      }
      row(setCase.probeLabel(), contenders, nanos, chosen, format("%.1f×", speedUp));
    }
    out.append(
        format(
            "\nThe chosen strategy is %.1f× as fast as fastutil (geometric mean), and at worst"
                + " %.0f%% slower than the best strategy.\n",
            Math.exp(logSpeedUp / REFERENCE.size()), 100 * (worstLag - 1)));
  }

  private void sweep(String title, List<SetCase> cases) throws RunnerException {
    List<String> contenders = strategiesAnd(cases, FASTUTIL);
    header(title, contenders, "Chosen");
    for (SetCase setCase : cases) {
      Map<String, Double> nanos =
          timer.time(PROBE, setCase, strategiesAnd(List.of(setCase), FASTUTIL));
      row(setCase.listLabel(), contenders, nanos, setCase.chosen().name());
    }
  }

  private void strings() throws RunnerException {
    String benchmark = StringSetBenchmark.class.getName() + ".probe";
    List<String> contenders =
        List.of(StringSetBenchmark.STRINGS, StringSetBenchmark.UTF8, HASH_SET);
    header("Strings, ns per key", contenders);
    for (SetCase setCase : STRINGS) {
      String label = format("%,d strings, %d%% hits", setCase.size(), setCase.hitPercent());
      row(label, contenders, timer.time(benchmark, setCase, contenders));
    }
  }

  private void construction() throws RunnerException {
    String benchmark = LongSetBenchmark.class.getName() + ".build";
    List<String> contenders = List.of(LongSetBenchmark.CHOSEN, FASTUTIL);
    header("Construction, ns per member", contenders, "Chosen", "Bytes per member");
    for (SetCase setCase : BUILDS) {
      Map<String, Double> nanos = timer.time(benchmark, setCase, contenders);
      nanos.replaceAll((contender, total) -> total / setCase.size());
      long bytes = setCase.build(setCase.members(), null).bytes() / setCase.size();
      row(setCase.listLabel(), contenders, nanos, setCase.chosen().name(), Long.toString(bytes));
    }
  }

  /** The strategies that admit any of the cases, and then the baselines. */
  private static List<String> strategiesAnd(List<SetCase> cases, String... baselines) {
    Stream<String> strategies =
        cases.stream().flatMap(SetCase::admitting).distinct().sorted().map(Strategy::name);
    return Stream.concat(strategies, Stream.of(baselines)).toList();
  }

  private void header(String title, List<String> contenders, String... extras) {
    out.append("\n### ").append(title).append("\n\n");
    line("Case", contenders, extras);
    out.append("|---".repeat(1 + contenders.size() + extras.length)).append("|\n");
  }

  private void row(
      String label, List<String> contenders, Map<String, Double> nanos, String... extras) {
    List<String> cells = new ArrayList<>();
    for (String contender : contenders) {
      Double time = nanos.get(contender);
      cells.add(time == null ? "–" : format(time < 10 ? "%.2f" : "%.1f", time));
    }
    line(label, cells, extras);
  }

  private void line(String label, List<String> cells, String... extras) {
    out.append("| ").append(label);
    Stream.concat(cells.stream(), Stream.of(extras)).forEach(cell -> out.append(" | " + cell));
    out.append(" |\n");
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
