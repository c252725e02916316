package dev.sieve.jdbc.connection;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Closes a statement that its caller has dropped together with its result set. The connection holds
 * Calcite's statement, which would keep a query's memory, files and scans for as long as it lives.
 */
final class DroppedStatement implements Runnable {
  private static final Cleaner CLEANER = Cleaner.create();

  /** It is weak, so that a connection which is dropped too can go. */
  private final WeakReference<Statement> calcite;

  DroppedStatement(Statement calcite) {
    this.calcite = new WeakReference<>(calcite);
  }

  /** Watches the object through which the caller reaches the statement. */
  void watch(Object front) {
    CLEANER.register(front, this);
  }

  /** Says that the caller has Calcite's own statement or result set, which it may go on using. */
  void leaveOpen() {
    calcite.clear();
  }

  @Override
  public void run() {
    Statement statement = calcite.get();
    try {
      if (statement != null) {
        statement.close();
      }
    } catch (SQLException e) {
      System.getLogger(DroppedStatement.class.getName())
          .log(System.Logger.Level.WARNING, "A dropped statement could not be closed", e);
    }
  }
}
