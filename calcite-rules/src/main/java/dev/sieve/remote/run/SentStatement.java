package dev.sieve.remote.run;

import static java.util.Objects.requireNonNull;

import dev.sieve.remote.text.Product;
import dev.sieve.remote.text.SqlText;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.util.Static;
import org.jspecify.annotations.Nullable;

/** One statement on a connection of its own, which it holds until it is closed. */
final class SentStatement implements AutoCloseable {
  /** How soon a cancel or a timeout reaches a database that is still at work. */
  private static final int STOP_CHECK_MILLIS = 100;

  /** Rows for each round trip of a cursor. */
  private static final int FETCH_SIZE = 10_000;

  private final Execution execution;
  private final Connection connection;
  private @Nullable Statement statement;
  private boolean inOwnTransaction;
  private boolean executing;

  private SentStatement(Execution execution, Connection connection) {
    this.execution = execution;
    this.connection = connection;
  }

  /**
   * Sends a statement, and waits for its first result.
   *
   * @param mayBeAbandoned whether the reader may stop after a few rows
   */
  static SentStatement execute(
      RemoteDatabase database,
      SqlText text,
      boolean mayBeAbandoned,
      Execution execution,
      NodeStats stats)
      throws SQLException {
    String sql = text.sql();
    Hook.QUERY_PLAN.run(sql);
    if (stats.enabled()) {
      stats.record(NodeStats.Choice.REMOTE_SQL, text.shortened());
    }
    execution.checkStop();
    SentStatement sent = new SentStatement(execution, database.source().getConnection());
    try {
      // PostgreSQL's driver fetches all rows at once outside a transaction. Inside one, the server
      // gives up its parallel plans, so a cursor is used only where it may save reading the rest.
      sent.run(sql, text, mayBeAbandoned && database.dialect().product() == Product.POSTGRESQL);
      return sent;
    } catch (SQLException | RuntimeException e) {
      sent.close();
      execution.checkStop();
      throw e;
    }
  }

  /** The error that Calcite's JDBC adapter would raise. */
  static RuntimeException failure(SqlText text, SQLException cause) {
    return Static.RESOURCE.exceptionWhilePerformingQueryOnJdbcSubSchema(text.shortened()).ex(cause);
  }

  ResultSet rows() throws SQLException {
    return requireNonNull(statement).getResultSet();
  }

  long updateCount() throws SQLException {
    return requireNonNull(statement).getUpdateCount();
  }

  @Override
  public void close() {
    try (Connection held = connection) {
      if (statement != null) {
        statement.close();
      }
      if (inOwnTransaction) {
        held.setAutoCommit(true);
      }
    } catch (SQLException ignored) {
      // The rows are read or no longer wanted, and an earlier error must not be hidden.
    }
  }

  private void run(String sql, SqlText text, boolean cursor) throws SQLException {
    if (cursor && connection.getAutoCommit()) {
      connection.setAutoCommit(false);
      inOwnTransaction = true;
    }
    Statement made =
        text.hasParameters() ? connection.prepareStatement(sql) : connection.createStatement();
    statement = made;
    if (cursor) {
      made.setFetchSize(FETCH_SIZE);
    }
    setExecuting(true);
    try {
      watch(made);
      if (text.hasParameters()) {
        text.bindTo((PreparedStatement) made);
        ((PreparedStatement) made).execute();
      } else {
        made.execute(sql);
      }
    } finally {
      setExecuting(false);
    }
  }

  private void watch(Statement running) {
    CompletableFuture.delayedExecutor(STOP_CHECK_MILLIS, TimeUnit.MILLISECONDS)
        .execute(() -> cancelIfStopped(running));
  }

  /** Waits for a cancel that is under way, which must not hit the connection's next statement. */
  private synchronized void setExecuting(boolean now) {
    executing = now;
  }

  private synchronized void cancelIfStopped(Statement running) {
    if (!executing) {
      return;
    }
    try {
      execution.checkStop();
    } catch (SieveException stopped) {
      try {
        running.cancel();
      } catch (SQLException cannotCancel) {
        return;
      }
    }
    watch(running);
  }
}
