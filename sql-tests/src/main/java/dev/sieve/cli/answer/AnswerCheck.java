package dev.sieve.cli.answer;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks Sieve's answer against a reference's, allowing just what SQL leaves open: the order of
 * rows that tie, and which of the rows that tie at a LIMIT or OFFSET are kept.
 *
 * @param reference the name of the engine that gave {@code expected}
 * @param uncut for a query that has a LIMIT or OFFSET, asks that engine for the answer without it
 */
public record AnswerCheck(
    String reference,
    Answer expected,
    Ordering ordering,
    @Nullable Supplier<Optional<Answer>> uncut) {

  /** DuckDB gives a DOUBLE for a quotient of decimals, and Sieve's is then compared as one. */
  public Verdict check(Answer actual) {
    return checkRows(actual.withDoublesOf(expected));
  }

  private Verdict checkRows(Answer actual) {
    if (actual.count() != expected.count()) {
      String counts = "%d rows on Sieve, %d on %s";
      return Verdict.differ(
          counts.formatted(actual.count(), expected.count(), reference) + example(actual));
    }
    if (!actual.isWhole()) {
      return Verdict.unchecked(
          "the row counts agree, but rows are compared only up to " + Answer.MAX_ROWS);
    }
    if (RowMatching.unmatched(actual.rows(), expected.rows()).isEmpty()) {
      return checkOrder(actual).orElse(Verdict.agree(""));
    }
    return uncut == null ? Verdict.differ("other rows" + example(actual)) : checkCut(actual, uncut);
  }

  private String example(Answer actual) {
    if (!actual.isWhole() || !expected.isWhole()) {
      return "";
    }
    return surplus(actual, expected, "Sieve") + surplus(expected, actual, reference);
  }

  private static String surplus(Answer answer, Answer other, String engine) {
    return RowMatching.unmatched(answer.rows(), other.rows())
        .map(row -> "; " + engine + " has an extra " + row)
        .orElse("");
  }

  /** Returns nothing if the order is right. */
  private Optional<Verdict> checkOrder(Answer actual) {
    boolean sameSequence = true;
    for (int i = 0; i < actual.rows().size(); i++) {
      Row ours = actual.rows().get(i);
      Row theirs = expected.rows().get(i);
      if (!RowMatching.matches(
          ours.project(ordering.columns()), theirs.project(ordering.columns()))) {
        return Optional.of(
            Verdict.differ(
                "row %d is %s on Sieve and %s on %s".formatted(i + 1, ours, theirs, reference)));
      }
      sameSequence &= RowMatching.matches(ours, theirs);
    }
    return sameSequence || !ordering.hasHiddenKey()
        ? Optional.empty()
        : Optional.of(
            Verdict.unchecked(
                "the sequences differ, perhaps only in ties. Select every ORDER BY key to tell"));
  }

  /** Rows with the reference's sort keys are right if all come from the uncut answer. */
  private Verdict checkCut(Answer actual, Supplier<Optional<Answer>> uncut) {
    Optional<Verdict> order = checkOrder(actual);
    if (order.isPresent() && order.get().kind() == Verdict.Kind.DIFFER) {
      return order.get();
    }
    Optional<Answer> all = uncut.get().filter(Answer::isWhole);
    if (all.isEmpty()) {
      return Verdict.unchecked(
          "LIMIT kept other rows, and " + reference + " gave no whole answer without it");
    }
    return RowMatching.unmatched(actual.rows(), all.get().rows())
        .map(row -> Verdict.differ("Sieve has an extra " + row))
        .orElse(order.orElse(Verdict.agree("LIMIT kept other rows among those that tie")));
  }
}
