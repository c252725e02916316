package dev.sieve.bench.sql;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.sieve.cli.answer.Answer;
import dev.sieve.cli.answer.AnswerCheck;
import dev.sieve.cli.answer.Verdict;
import dev.sieve.cli.engine.Causes;
import dev.sieve.cli.engine.Prepared;
import dev.sieve.cli.engine.Session;
import dev.sieve.data.DataCache;
import dev.sieve.data.DuckDbTables;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.Hook;

/**
 * Checks each engine's answers to a suite against DuckDB's, and then times the engines in turns, so
 * that a slow spell of the machine hits them all alike.
 */
public final class Trial {
  /** Only a fault makes Sieve or DuckDB take this long. */
  private static final Duration LIMIT = Duration.ofSeconds(20);

  private static final Pattern CUT = Pattern.compile("(?i)\\s+limit\\s+\\d+\\s*$");

  private final Suite suite;
  private final TrialOptions options;
  private final Sessions sessions;
  private final Consumer<String> progress;
  private final Table<Workload, Contender, Samples> samples = HashBasedTable.create();
  private final List<String> notes = new ArrayList<>();

  private Trial(Suite suite, TrialOptions options, Sessions sessions, Consumer<String> progress) {
    this.suite = suite;
    this.options = options;
    this.sessions = sessions;
    this.progress = progress;
  }

  /** Runs a suite. Plans go to {@code out}. */
  public static Timings run(
      Suite suite,
      DataCache cache,
      TrialOptions options,
      Consumer<String> out,
      Consumer<String> progress)
      throws IOException, SQLException {
    try (Sessions sessions = new Sessions(suite, cache, options.properties())) {
      return new Trial(suite, options, sessions, progress).run(out);
    }
  }

  private Timings run(Consumer<String> out) throws SQLException {
    Stopwatch clock = Stopwatch.createStarted();
    progress.accept(suite.title() + ": checking answers");
    for (Contender contender : suite.contenders()) {
      sessions.of(contender);
    }
    Map<Workload, List<Entrant>> entrants = new LinkedHashMap<>();
    for (Workload workload : suite.withBaselines()) {
      entrants.put(workload, enter(workload));
    }
    long checking = clock.elapsed(TimeUnit.SECONDS);
    // Stock cannot always be stopped, and must not take the others' time for their rounds.
    Duration end =
        Comparators.max(options.budget(), clock.elapsed().plus(options.budget().dividedBy(2)));
    int rounds = 0;
    while (clock.elapsed().compareTo(end) < 0
        && !entrants.values().stream().allMatch(List::isEmpty)) {
      int round = ++rounds;
      for (List<Entrant> rivals : entrants.values()) {
        if (clock.elapsed().compareTo(end) < 0) {
          rivals.forEach(entrant -> entrant.takeTurn(round, options.measures()));
        }
      }
    }
    progress.accept(
        "%s: %d s to check, %d s in all, %d rounds begun"
            .formatted(suite.title(), checking, clock.elapsed(TimeUnit.SECONDS), rounds));
    if (options.explain()) {
      for (Map.Entry<Workload, List<Entrant>> rivals : entrants.entrySet()) {
        out.accept(rivals.getKey().name() + ":\n" + rivals.getKey().sql().indent(4));
        for (Entrant entrant : rivals.getValue()) {
          entrant.explain(out);
        }
      }
    }
    return new Timings(suite, samples, notes);
  }

  private List<Entrant> enter(Workload workload) throws SQLException {
    String typed = DuckDbTables.withCalciteTypes(workload.duckDbSql());
    Answer expected = reference(typed);
    List<Entrant> entrants = new ArrayList<>();
    for (Contender contender : suite.contenders()) {
      Samples own = new Samples();
      samples.put(workload, contender, own);
      Hook.Closeable tuning = contender.tune();
      try (tuning) {
        Session session = sessions.of(contender, workload);
        Duration limit = contender.isStock() ? options.stockLimit() : LIMIT;
        Prepared prepared = session.prepare(contender.spell(workload), limit);
        Stopwatch running = Stopwatch.createStarted();
        Answer answer = session.fetch(limit);
        Duration run = running.elapsed();
        own.add(Measure.PREPARE, prepared.time());
        own.add(Measure.WHOLE, prepared.time().plus(run));
        own.add(Measure.RUN, run);
        Entrant entrant = new Entrant(workload, contender, session, own, prepared.time().plus(run));
        entrants.add(entrant);
        if (contender.kind() != Contender.Kind.DUCKDB) {
          judge(workload, contender, check(typed, expected, prepared).check(answer), own);
        }
      } catch (SQLTimeoutException e) {
        own.fail("timeout", Causes.describe(e));
      } catch (SQLException
          | RuntimeException
          | LinkageError
          | AssertionError
          | VirtualMachineError e) {
        own.fail("error", Causes.describe(e));
      }
      Samples.Failure failure = own.failure();
      if (failure != null && contender.isSieve()) {
        progress.accept(workload.name() + " on " + contender.label() + ": " + failure.detail());
      }
    }
    return entrants;
  }

  private AnswerCheck check(String typed, Answer expected, Prepared prepared) {
    Matcher cut = CUT.matcher(typed);
    Supplier<Optional<Answer>> uncut =
        () -> {
          try {
            return Optional.of(reference(cut.replaceFirst("")));
          } catch (SQLException e) {
            return Optional.empty();
          }
        };
    return new AnswerCheck("DuckDB", expected, prepared.ordering(), cut.find() ? uncut : null);
  }

  private void judge(Workload workload, Contender contender, Verdict verdict, Samples own) {
    if (verdict.kind() == Verdict.Kind.DIFFER) {
      own.fail("wrong", verdict.detail().replace("Sieve", contender.label()));
    } else if (verdict.kind() == Verdict.Kind.UNCHECKED && contender.isSieve()) {
      notes.add(workload.name() + " on " + contender.label() + ": " + verdict.detail());
    }
  }

  private Answer reference(String sql) throws SQLException {
    Session duckDb = sessions.of(Contender.DUCKDB);
    duckDb.prepare(sql);
    return duckDb.fetch();
  }
}
