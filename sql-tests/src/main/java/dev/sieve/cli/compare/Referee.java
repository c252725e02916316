package dev.sieve.cli.compare;

import dev.sieve.cli.answer.Answer;
import dev.sieve.cli.answer.AnswerCheck;
import dev.sieve.cli.answer.Ordering;
import dev.sieve.cli.answer.Verdict;
import dev.sieve.cli.engine.Engine;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.script.Query;
import dev.sieve.data.DuckDbTables;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a reference for Sieve's answer: stock's, or else the fallback engine's. */
record Referee(Engine stock, @Nullable Engine fallback) {
  Verdict judge(Query query, Outcome onStock, Outcome onSieve) {
    if (!(onSieve instanceof Outcome.Answered actual)) {
      return new Verdict(Verdict.Kind.FAILED, "");
    }
    if (!(onStock instanceof Outcome.Answered expected)) {
      return fallback == null
          ? Verdict.unchecked("stock gave no answer to check against")
          : askFallback(query, fallback, actual);
    }
    Verdict first = check(query, stock, expected.answer(), expected.prepared().ordering(), actual);
    if (first.kind() != Verdict.Kind.DIFFER || fallback == null) {
      return first;
    }
    Verdict second = askFallback(query, fallback, actual);
    return second.kind() == Verdict.Kind.AGREE
        ? new Verdict(second.kind(), second.detail() + ", as stock differs: " + first.detail())
        : first;
  }

  private static Verdict askFallback(Query query, Engine fallback, Outcome.Answered actual) {
    try {
      Query typed = query.respelt(DuckDbTables::withCalciteTypes);
      Answer expected = ask(fallback, typed.sql());
      Verdict verdict = check(typed, fallback, expected, actual.prepared().ordering(), actual);
      String detail = verdict.detail().isEmpty() ? "" : ": " + verdict.detail();
      return new Verdict(verdict.kind(), "checked against " + fallback.name() + detail);
    } catch (EngineException e) {
      return Verdict.unchecked(fallback.name() + " gave no answer either: " + e.getMessage());
    }
  }

  private static Verdict check(
      Query query, Engine reference, Answer expected, Ordering ordering, Outcome.Answered actual) {
    String uncut = query.uncut();
    return new AnswerCheck(
            reference.name(),
            expected,
            ordering,
            uncut == null ? null : () -> tryToAsk(reference, uncut))
        .check(actual.answer());
  }

  private static Optional<Answer> tryToAsk(Engine engine, String sql) {
    try {
      return Optional.of(ask(engine, sql));
    } catch (EngineException e) {
      return Optional.empty();
    }
  }

  private static Answer ask(Engine engine, String sql) throws EngineException {
    engine.prepare(sql);
    return engine.fetch();
  }
}
