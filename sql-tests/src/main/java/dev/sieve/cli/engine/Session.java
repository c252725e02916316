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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.runtime.Hook;
import org.jspecify.annotations.Nullable;

/** A connection and its latest statement, inside the engine's JVM. */
final class Session implements AutoCloseable {
  private final Connection connection;
  private @Nullable PreparedStatement statement;

  Session(Connection connection) throws SQLException {
    this.connection = connection;
    // Loading the planner and the compiler must not count against the first query's time limit.
    prepare("SELECT MAX(a) FROM (VALUES (1), (2)) AS t(a) WHERE a > 1");
    fetch();
  }

  Prepared prepare(String sql) throws SQLException {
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

  Answer fetch() throws SQLException {
    try (ResultSet results = requireNonNull(statement).executeQuery()) {
      return Answer.read(results);
    }
  }

  /** Runs the statement, reads every value, and returns how long that took. */
  Duration time() throws SQLException {
    Stopwatch clock = Stopwatch.createStarted();
    try (ResultSet results = requireNonNull(statement).executeQuery()) {
      int width = results.getMetaData().getColumnCount();
      while (results.next()) {
        for (int i = 1; i <= width; i++) {
          results.getObject(i);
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
