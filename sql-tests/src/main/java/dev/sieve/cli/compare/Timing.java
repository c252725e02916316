package dev.sieve.cli.compare;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.sieve.cli.engine.Engine;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.engine.Prepared;
import dev.sieve.cli.script.Query;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Takes engines through a workload: first for the answers, and then in rounds for the times. In
 * each round the engines take turns at every query, so that they warm up alike, and so that a slow
 * spell of the machine hits them alike.
 *
 * @param rounds the most times that a query is timed
 */
record Timing(List<Engine> engines, int rounds, PrintWriter progress) {
  /** A query that an engine has spent this long on in the rounds has a steady time. */
  private static final Duration ENOUGH = Duration.ofSeconds(1);

  /** A query whose first answer takes longer gains little from warming, and is not run again. */
  private static final Duration SLOW = Duration.ofSeconds(4);

  /** Returns each engine's outcomes, in the order of the queries. */
  List<List<Outcome>> measure(List<Query> queries) {
    List<List<Turns>> byQuery = new ArrayList<>();
    for (Query query : queries) {
      progress.println("Checking " + query.name());
      byQuery.add(engines.stream().map(engine -> new Turns(engine, query)).toList());
    }
    for (int round = 1; round <= rounds; round++) {
      List<Turns> waiting = new ArrayList<>();
      for (List<Turns> rivals : byQuery) {
        (round % 2 == 0 ? rivals : Lists.reverse(rivals))
            .stream().filter(Turns::wantsMore).forEach(waiting::add);
      }
      if (!waiting.isEmpty()) {
        progress.println("Timing, round " + round);
        waiting.forEach(Turns::take);
      }
    }
    return IntStream.range(0, engines.size())
        .mapToObj(i -> byQuery.stream().map(rivals -> rivals.get(i).outcome).toList())
        .toList();
  }

  /** One engine's turns at one query. */
  private static final class Turns {
    private final Engine engine;
    private final Query query;
    private Outcome outcome;
    private Duration spent = Duration.ZERO;

    Turns(Engine engine, Query query) {
      this.engine = engine;
      this.query = query;
      this.outcome = answer(engine, query);
    }

    private static Outcome answer(Engine engine, Query query) {
      String plan = "";
      try {
        Prepared prepared = engine.prepare(query.sql());
        plan = prepared.plan();
        Stopwatch clock = Stopwatch.createStarted();
        return new Outcome.Answered(prepared, engine.fetch(), prepared.time(), clock.elapsed(), 1);
      } catch (EngineException e) {
        return new Outcome.Unanswered(plan, e);
      }
    }

    boolean wantsMore() {
      return outcome instanceof Outcome.Answered best
          && best.total().compareTo(SLOW) < 0
          && spent.compareTo(ENOUGH) < 0;
    }

    /** The second run finds the statement's generated code compiled. */
    void take() {
      Outcome.Answered best = (Outcome.Answered) outcome;
      try {
        Duration prepare = engine.prepare(query.sql()).time();
        Duration run = engine.time();
        spent = spent.plus(prepare).plus(run);
        if (spent.compareTo(ENOUGH) < 0) {
          Duration again = engine.time();
          spent = spent.plus(again);
          run = Comparators.min(run, again);
        }
        outcome = best.improvedBy(prepare, run);
      } catch (EngineException e) {
        outcome = new Outcome.Unanswered(best.plan(), e);
      }
    }
  }
}
