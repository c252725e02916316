package dev.sieve.bench.sql;

import com.google.common.base.Stopwatch;
import dev.sieve.cli.engine.Causes;
import dev.sieve.cli.engine.Session;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.calcite.runtime.Hook;

/** One workload on one engine, which has given the right answer and is being timed. */
final class Entrant {
  /** In each round a fast statement is prepared, and then run, again and again for this long. */
  private static final Duration RUNNING = Duration.ofMillis(15);

  /** Stock sits rounds out to keep to this time a round, or it would take most of the budget. */
  private static final Duration STOCK_SHARE = Duration.ofMillis(120);

  private final Workload workload;
  private final Contender contender;
  private final Session session;
  private final PreparedStatement statement;
  private final Samples samples;
  private final boolean runsOnce;
  private Duration spent;

  Entrant(Workload workload, Contender contender, Session session, Samples samples, Duration spent)
      throws SQLException {
    this.workload = workload;
    this.contender = contender;
    this.session = session;
    this.statement = session.release();
    this.samples = samples;
    this.spent = spent;
    this.runsOnce = contender.kind() == Contender.Kind.DUCKDB && hasInequalityJoin();
  }

  /** Takes this entrant's turn in a round, counted from 1. */
  void takeTurn(int round, Set<Measure> measures) {
    if (samples.failure() != null
        || (contender.isStock() && spent.compareTo(STOCK_SHARE.multipliedBy(round + 1L)) > 0)) {
      return;
    }
    Stopwatch turn = Stopwatch.createStarted();
    try {
      if (measures.contains(Measure.PREPARE) || measures.contains(Measure.WHOLE)) {
        do {
          prepareAfresh(measures.contains(Measure.WHOLE));
        } while (turn.elapsed().compareTo(RUNNING) < 0);
      }
      if (measures.contains(Measure.RUN)) {
        Stopwatch running = Stopwatch.createStarted();
        do {
          samples.add(Measure.RUN, runsOnce ? runAfresh() : Session.time(statement));
        } while (running.elapsed().compareTo(RUNNING) < 0);
      }
    } catch (SQLException | RuntimeException | LinkageError | VirtualMachineError e) {
      samples.fail("error", "on a later run: " + Causes.describe(e));
    }
    spent = spent.plus(turn.elapsed());
  }

  /** DuckDB fails, and closes its database, on the second run of a prepared range or ASOF join. */
  private boolean hasInequalityJoin() throws SQLException {
    try (PreparedStatement explain = session.newStatement("EXPLAIN " + contender.spell(workload));
        ResultSet plan = explain.executeQuery()) {
      return plan.next() && Stream.of("IE_JOIN", "ASOF_JOIN").anyMatch(plan.getString(2)::contains);
    }
  }

  private Duration runAfresh() throws SQLException {
    try (PreparedStatement fresh = session.newStatement(contender.spell(workload))) {
      return Session.time(fresh);
    }
  }

  private void prepareAfresh(boolean andRun) throws SQLException {
    Hook.Closeable tuning = contender.tune();
    Stopwatch clock = Stopwatch.createStarted();
    try (tuning;
        PreparedStatement fresh = session.newStatement(contender.spell(workload))) {
      Duration prepare = clock.elapsed();
      samples.add(Measure.PREPARE, prepare);
      if (andRun) {
        samples.add(Measure.WHOLE, prepare.plus(Session.time(fresh)));
      }
    }
  }

  void explain(Consumer<String> out) throws SQLException {
    if (contender.isSieve()) {
      out.accept(
          workload.name()
              + " on "
              + contender.label()
              + ":\n"
              + Sessions.explain(session, workload).indent(4));
    }
  }
}
