package dev.sieve.cli.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.sieve.cli.answer.Answer;
import dev.sieve.cli.answer.Ordering;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.runtime.Hook;
import org.jspecify.annotations.Nullable;

/** A connection, and the work that is timed on it. */
public final class Session implements AutoCloseable {
  private final Connection connection;
  private @Nullable PreparedStatement statement;

  public Session(Connection connection) throws SQLException {
    this.connection = connection;
    // Loading the planner and the compiler must not count against the first query's time limit.
    prepare("SELECT MAX(a) FROM (VALUES (1), (2)) AS t(a) WHERE a > 1");
    fetch();
  }

  /** Prepares a statement, which then belongs to the caller. */
  public PreparedStatement newStatement(String sql) throws SQLException {
    return connection.prepareStatement(sql);
  }

  /** Prepares the statement that {@link #fetch} and {@link #time()} run. */
  public Prepared prepare(String sql) throws SQLException {
    if (statement != null) {
      statement.close();
    }
    // EXPLAIN would plan the query a second time, which can take as long as all the rest.
    List<RelRoot> plans = new ArrayList<>();
    Consumer<RelRoot> keep = plans::add;
    Hook.Closeable hook = Hook.PLAN_BEFORE_IMPLEMENTATION.addThread(keep);
    Stopwatch clock = Stopwatch.createStarted();
    try (hook) {
      statement = connection.prepareStatement(sql);
    }
    Duration time = clock.elapsed();
    if (plans.isEmpty()) {
      return new Prepared(time, "", Ordering.of(List.of(), 0));
    }
    RelRoot root = Iterables.getLast(plans);
    return new Prepared(
        time,
        RelOptUtil.toString(root.rel),
        Ordering.of(root.collation.getKeys(), statement.getMetaData().getColumnCount()));
  }

  /** The same, but gives up if Calcite's planner is still firing rules after a time. */
  public Prepared prepare(String sql, Duration limit) throws SQLException {
    PlannerDeadline deadline = new PlannerDeadline(limit);
    Consumer<RelOptPlanner> watch = planner -> planner.addListener(deadline);
    Hook.Closeable hook = Hook.PLANNER.addThread(watch);
    try (hook) {
      return prepare(sql);
    } catch (SQLException | RuntimeException e) {
      if (deadline.hasPassed()) {
        throw timeout("planning", limit, e);
      }
      throw e;
    }
  }

  public Answer fetch() throws SQLException {
    try (ResultSet results = requireNonNull(statement).executeQuery()) {
      return Answer.read(results);
    }
  }

  /** The same, but cancels the statement after a time. Under stock, only a table may heed that. */
  public Answer fetch(Duration limit) throws SQLException {
    PreparedStatement running = requireNonNull(statement);
    CompletableFuture<Boolean> late =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, limit.toNanos(), TimeUnit.NANOSECONDS);
    CompletableFuture<Boolean> cancelled = late.thenApply(isLate -> isLate && cancel(running));
    try {
      return fetch();
    } catch (SQLException | RuntimeException | ExceptionInInitializerError e) {
      if (late.isDone() && cancelled.join()) {
        throw timeout("running", limit, e);
      }
      throw e;
    } finally {
      late.complete(false);
      cancelled.join();
    }
  }

  private static boolean cancel(Statement statement) {
    try {
      statement.cancel();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private static SQLTimeoutException timeout(String step, Duration limit, Throwable cause) {
    SQLTimeoutException timeout = new SQLTimeoutException(EngineException.still(step, limit));
    timeout.addSuppressed(cause);
    return timeout;
  }

  /** Hands the latest statement over to the caller, who must close it. */
  public PreparedStatement release() {
    PreparedStatement latest = requireNonNull(statement);
    statement = null;
    return latest;
  }

  Duration time() throws SQLException {
    return time(requireNonNull(statement));
  }

  /** Runs a statement, reads every value, and returns how long that took. */
  public static Duration time(PreparedStatement statement) throws SQLException {
    Stopwatch clock = Stopwatch.createStarted();
    try (ResultSet results = statement.executeQuery()) {
      int[] types = new int[results.getMetaData().getColumnCount() + 1];
      for (int i = 1; i < types.length; i++) {
        types[i] = results.getMetaData().getColumnType(i);
      }
      while (results.next()) {
        for (int i = 1; i < types.length; i++) {
          switch (types[i]) {
            case Types.INTEGER -> results.getInt(i);
            case Types.BIGINT -> results.getLong(i);
            case Types.DOUBLE -> results.getDouble(i);
            case Types.VARCHAR -> results.getString(i);
            default -> results.getObject(i);
          }
        }
      }
    }
    return clock.elapsed();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
