package dev.sieve.cli.compare;

import dev.sieve.cli.answer.Verdict;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The results of a comparison, as text. */
public final class Report {
  private static final String COLUMNS = "  %9s  %8s  %9s %9s  %9s %9s  %8s  %5s  %s";

  private final List<Result> results;

  Report(List<Result> results) {
    this.results = results;
  }

  /** Whether Sieve answered every query, and no answer is known to differ. */
  public boolean passed() {
    return count(Verdict.Kind.DIFFER) + count(Verdict.Kind.FAILED) == 0;
  }

  public void printPlans(PrintWriter out) {
    for (Result result : results) {
      printPlan(out, result.query().name() + " on stock", result.stock());
      printPlan(out, result.query().name() + " on Sieve", result.sieve());
    }
  }

  private static void printPlan(PrintWriter out, String title, Outcome outcome) {
    out.println(title + ":");
    out.println((outcome.plan().isEmpty() ? "no plan" : outcome.plan()).indent(2));
  }

  public void print(PrintWriter out) {
    int width = results.stream().mapToInt(r -> r.query().name().length()).reduce(5, Math::max);
    String format = "%-" + width + "s" + COLUMNS;
    printLine(out, format, "", "", "", "stock, ms", "", "Sieve, ms", "", "run", "Sieve", "");
    printLine(
        out,
        format,
        "query",
        "rows",
        "speed-up",
        "prepare",
        "run",
        "prepare",
        "run",
        "speed-up",
        "nodes",
        "answer");
    for (Result result : results) {
      printResult(out, format, result);
    }
    out.println();
    if (results.stream()
        .anyMatch(result -> !(mark(result.stock()) + mark(result.sieve())).isEmpty())) {
      out.println("* One sample: the query was too slow to run again.");
    }
    results.forEach(result -> printNotes(out, result));
    printSummary(out);
  }

  private static void printResult(PrintWriter out, String format, Result result) {
    printLine(
        out,
        format,
        result.query().name(),
        result.sieve() instanceof Outcome.Answered sieve ? sieve.answer().count() : "-",
        speedUp(result, Outcome.Answered::total).map(Report::times).orElse("-"),
        prepareTime(result.stock()),
        runTime(result.stock()),
        prepareTime(result.sieve()),
        runTime(result.sieve()),
        speedUp(result, Outcome.Answered::run).map(Report::times).orElse("-"),
        result.sieve().plan().lines().filter(line -> line.strip().startsWith("Sieve")).count(),
        switch (result.verdict().kind()) {
          case AGREE -> "agrees";
          case UNCHECKED -> "unchecked";
          case DIFFER -> "DIFFERS";
          case FAILED -> "FAILED";
        });
  }

  private static void printLine(PrintWriter out, String format, Object... cells) {
    out.println(String.format(Locale.ROOT, format, cells).stripTrailing());
  }

  private static String prepareTime(Outcome outcome) {
    if (outcome instanceof Outcome.Answered answered) {
      return millis(answered.prepare()) + mark(answered);
    }
    return outcome.plan().isEmpty() ? failure(outcome) : "-";
  }

  private static String runTime(Outcome outcome) {
    if (outcome instanceof Outcome.Answered answered) {
      return millis(answered.run()) + mark(answered);
    }
    return outcome.plan().isEmpty() ? "-" : failure(outcome);
  }

  private static String failure(Outcome outcome) {
    return outcome instanceof Outcome.Unanswered u && u.cause().isTimeout() ? "timeout" : "error";
  }

  private static void printNotes(PrintWriter out, Result result) {
    String name = result.query().name();
    if (result.stock() instanceof Outcome.Unanswered stock) {
      out.println(name + ": stock: " + stock.cause().getMessage());
    }
    if (result.sieve() instanceof Outcome.Unanswered sieve) {
      out.println(name + ": Sieve: " + sieve.cause().getMessage());
    }
    if (!result.verdict().detail().isEmpty()) {
      out.println(name + ": " + result.verdict().detail());
    }
  }

  private void printSummary(PrintWriter out) {
    out.printf(
        Locale.ROOT,
        "Answers: %d agree, %d differ, %d unchecked, %d failed on Sieve.%n",
        count(Verdict.Kind.AGREE),
        count(Verdict.Kind.DIFFER),
        count(Verdict.Kind.UNCHECKED),
        count(Verdict.Kind.FAILED));
    List<Double> runs = speedUps(Outcome.Answered::run);
    if (!runs.isEmpty()) {
      out.printf(
          Locale.ROOT,
          "Speed-up (geometric mean of the %d that both answered): %s to prepare and run, %s to run.%n",
          runs.size(),
          times(geometricMean(speedUps(Outcome.Answered::total))),
          times(geometricMean(runs)));
    }
  }

  private long count(Verdict.Kind kind) {
    return results.stream().filter(result -> result.verdict().kind() == kind).count();
  }

  private List<Double> speedUps(Function<Outcome.Answered, Duration> time) {
    return results.stream().flatMap(result -> speedUp(result, time).stream()).toList();
  }

  private static Optional<Double> speedUp(
      Result result, Function<Outcome.Answered, Duration> time) {
    return result.stock() instanceof Outcome.Answered stock
            && result.sieve() instanceof Outcome.Answered sieve
        ? Optional.of((double) time.apply(stock).toNanos() / time.apply(sieve).toNanos())
        : Optional.empty();
  }

  private static double geometricMean(List<Double> values) {
    return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
  }

  private static String millis(Duration time) {
    return String.format(Locale.ROOT, "%.1f", time.toNanos() / 1e6);
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }

  private static String mark(Outcome outcome) {
    return outcome instanceof Outcome.Answered answered && answered.turns() == 1 ? "*" : "";
  }
}
