package dev.sieve.cli.compare;

import com.google.common.base.Stopwatch;
import dev.sieve.cli.answer.Answer;
import dev.sieve.cli.engine.Engine;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.engine.Prepared;
import dev.sieve.cli.script.Query;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Takes one engine through a workload twice: first for the answers, which also warms it on every
 * query, and then for the times.
 *
 * @param runs the most executions of a query to take the best of
 */
record Timing(Engine engine, int runs, PrintWriter progress) {
  /** A query that has had this long is warm, and its time steady, so it is not run again. */
  private static final Duration ENOUGH = Duration.ofSeconds(2);

  List<Outcome> measure(List<Query> queries) throws EngineException {
    progress.println("Starting " + engine.name());
    engine.start();
    List<Outcome> outcomes = new ArrayList<>();
    int forgotten = 0;
    for (Query query : queries) {
      outcomes.add(step("checking", query, this::answer));
      forgotten = engine.isRunning() ? forgotten : outcomes.size();
    }
    // A time-out ended the JVM that these queries had warmed.
    for (int i = 0; i < forgotten; i++) {
      if (outcomes.get(i) instanceof Outcome.Answered first
          && first.total().compareTo(ENOUGH) < 0) {
        step("warming again on", queries.get(i), this::answer);
      }
    }
    for (int i = 0; i < queries.size(); i++) {
      if (outcomes.get(i) instanceof Outcome.Answered first) {
        outcomes.set(i, step("timing", queries.get(i), p -> time(p, first.answer())));
      }
    }
    return outcomes;
  }

  private interface Step {
    Outcome after(Prepared prepared) throws EngineException;
  }

  private Outcome step(String verb, Query query, Step step) {
    progress.print(engine.name() + ": " + verb + " " + query.name() + " ... ");
    progress.flush();
    String plan = "";
    try {
      Prepared prepared = engine.prepare(query.sql());
      plan = prepared.plan();
      Outcome outcome = step.after(prepared);
      progress.println("done");
      return outcome;
    } catch (EngineException e) {
      progress.println(e.isTimeout() ? e.getMessage() : "failed");
      return new Outcome.Unanswered(plan, e);
    }
  }

  private Outcome answer(Prepared prepared) throws EngineException {
    Stopwatch clock = Stopwatch.createStarted();
    return new Outcome.Answered(prepared, engine.fetch(), clock.elapsed());
  }

  private Outcome time(Prepared prepared, Answer answer) throws EngineException {
    List<Duration> times = new ArrayList<>();
    Stopwatch clock = Stopwatch.createStarted();
    do {
      times.add(engine.time());
    } while (times.size() < runs && clock.elapsed().compareTo(ENOUGH) < 0);
    return new Outcome.Answered(prepared, answer, Collections.min(times));
  }
}
