package dev.sieve.remote.run;

import static java.util.Objects.requireNonNull;

import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.SqlText;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import org.apache.calcite.runtime.Hook;
import org.jspecify.annotations.Nullable;

/**
 * A connection that has been taken for one query or one change. It goes back with the settings that
 * it came with, and a transaction that it came in can go on, whatever has failed.
 */
final class RemoteSession implements AutoCloseable {
  /**
   * EXPLAIN ANALYZE shows this much of a node's statements, of which there may be one for each row.
   */
  private static final int SHOWN_CHARACTERS = 3_000;

  private static final String MORE = "; ...";

  private final RemoteDatabase database;
  private final Execution execution;
  private final NodeStats stats;
  private final Connection connection;
  private final CancelWatch watch;
  private JdbcDriver driver = JdbcDriver.OTHER;

  /** Whether the connection came inside a transaction, which is the host's. */
  private boolean lent;

  private boolean inOwnTransaction;
  private @Nullable Statement statement;
  private @Nullable ResultSet rows;
  private boolean streaming;
  private long fetched;

  private RemoteSession(RemoteDatabase database, Execution execution, NodeStats stats)
      throws SQLException {
    this.database = database;
    this.execution = execution;
    this.stats = stats;
    this.connection = database.source().getConnection();
    this.watch = new CancelWatch(execution, this::cancel);
  }

  static RemoteSession open(RemoteDatabase database, Execution execution, NodeStats stats)
      throws SQLException {
    execution.checkStop();
    RemoteSession session = new RemoteSession(database, execution, stats);
    try {
      session.driver = JdbcDriver.of(session.connection);
      session.lent = !session.connection.getAutoCommit();
      return session;
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * Sends a query, whose rows are then stepped through with {@link #next}.
   *
   * @param stream whether the result may be large. PostgreSQL runs a streamed one on one core
   */
  ResultSet query(SqlText text, boolean stream) throws SQLException {
    if (stream && !lent && driver.streamsOnlyInTransaction()) {
      begin();
    }
    rows = guarded(false, () -> send(text, stream).getResultSet());
    streaming = stream;
    return rows;
  }

  boolean next() throws SQLException {
    ResultSet result = requireNonNull(rows);
    boolean fetches = streaming && fetched > 0 && fetched % JdbcDriver.FETCH_SIZE == 0;
    boolean found = fetches ? guarded(false, () -> waitFor(result::next)) : waitFor(result::next);
    fetched++;
    streaming &= found;
    return found;
  }

  /** Sends changes that are done together or not at all, and counts the rows that they change. */
  long change(List<SqlText> texts) throws SQLException {
    if (texts.size() > 1 && !lent) {
      begin();
    }
    long changed =
        guarded(
            texts.size() > 1,
            () -> {
              long count = 0;
              for (SqlText text : texts) {
                try (Statement sent = send(text, false)) {
                  count += sent.getUpdateCount();
                }
              }
              return count;
            });
    if (inOwnTransaction) {
      connection.commit();
    }
    return changed;
  }

  @Override
  public void close() {
    watch.close();
    try (Connection held = connection) {
      try {
        closeStatement();
      } finally {
        if (inOwnTransaction) {
          // A query may have called a function that writes, which would have been committed.
          if (rows == null) {
            held.rollback();
          }
          held.setAutoCommit(true);
        }
      }
    } catch (SQLException ignored) {
      // The rows are read or no longer wanted, and an earlier error must not be hidden.
    }
  }

  private void closeStatement() throws SQLException {
    try (Statement open = statement) {
      // In a host's transaction the connection may be running another statement by now.
      if (open != null && streaming && !lent && driver.drainsOnClose()) {
        driver.cancel(connection, open);
        requireNonNull(rows).close();
      }
    }
  }

  private void begin() throws SQLException {
    connection.setAutoCommit(false);
    inOwnTransaction = true;
  }

  private Statement send(SqlText text, boolean stream) throws SQLException {
    String sql = text.sql();
    Hook.QUERY_PLAN.run(sql);
    if (stats.enabled()) {
      String earlier = stats.get(NodeStats.Choice.REMOTE_SQL);
      if (earlier == null || !earlier.endsWith(MORE)) {
        stats.record(
            NodeStats.Choice.REMOTE_SQL,
            earlier == null
                ? text.shortened()
                : earlier + (earlier.length() > SHOWN_CHARACTERS ? MORE : "; " + text.shortened()));
      }
    }
    execution.checkStop();
    Statement made =
        text.hasParameters() ? connection.prepareStatement(sql) : connection.createStatement();
    statement = made;
    if (stream) {
      driver.stream(made, lent);
    }
    if (text.hasParameters()) {
      text.bindTo((PreparedStatement) made);
      waitFor(((PreparedStatement) made)::execute);
    } else {
      waitFor(() -> made.execute(sql));
    }
    return made;
  }

  private <T> T waitFor(CancelWatch.Call<T> call) throws SQLException {
    try {
      return watch.during(call);
    } catch (SQLException e) {
      execution.checkStop();
      throw e;
    }
  }

  /**
   * Makes a call whose failure leaves a host's transaction as it was. The savepoint lasts no
   * longer, since the host may use the connection between two calls.
   *
   * @param several whether the call makes several changes
   */
  private <T> T guarded(boolean several, CancelWatch.Call<T> call) throws SQLException {
    boolean needed = several || database.dialect().has(Capability.ERRORS_ABORT);
    if (!lent || !needed || !connection.getMetaData().supportsSavepoints()) {
      return call.run();
    }
    Savepoint before = connection.setSavepoint();
    T result;
    try {
      result = call.run();
    } catch (SQLException | RuntimeException e) {
      try {
        connection.rollback(before);
        release(before);
      } catch (SQLException lost) {
        e.addSuppressed(lost);
      }
      throw e;
    }
    release(before);
    return result;
  }

  /** Only where errors abort are savepoints many, and some drivers cannot release one. */
  private void release(Savepoint savepoint) throws SQLException {
    if (database.dialect().has(Capability.ERRORS_ABORT)) {
      connection.releaseSavepoint(savepoint);
    }
  }

  private boolean cancel() throws SQLException {
    driver.cancel(connection, requireNonNull(statement));
    return true;
  }
}
