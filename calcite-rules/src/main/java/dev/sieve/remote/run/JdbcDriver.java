package dev.sieve.remote.run;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a driver is made to stream a result, and to stop one. JDBC's own calls do neither for all.
 */
enum JdbcDriver {
  /** It streams only inside a transaction, and ignores a statement's cancel during a fetch. */
  POSTGRESQL("PostgreSQL JDBC Driver", "org.postgresql.PGConnection", "cancelQuery"),
  /** It cancels a statement only while another thread waits for it. */
  MARIADB("MariaDB Connector/J", "org.mariadb.jdbc.Connection", "cancelCurrentQuery"),
  /**
   * It streams with a fetch size of its own, and then takes no other statement. It ignores a cancel
   * once it has cleared the flag that the statement is executing.
   */
  MYSQL("MySQL Connector/J", "com.mysql.cj.Query", "getStatementExecuting"),
  OTHER("", null, null);

  /** Rows for each round trip. More are hardly faster, and wide ones would fill the heap. */
  static final int FETCH_SIZE = 2_000;

  private final String driverName;
  private final @Nullable String ownClassName;
  private final @Nullable String ownMethod;

  JdbcDriver(String driverName, @Nullable String ownClassName, @Nullable String ownMethod) {
    this.driverName = driverName;
    this.ownClassName = ownClassName;
    this.ownMethod = ownMethod;
  }

  static JdbcDriver of(Connection connection) throws SQLException {
    String name = connection.getMetaData().getDriverName();
    return Stream.of(values())
        .filter(driver -> driver.driverName.equals(name))
        .findAny()
        .orElse(OTHER);
  }

  boolean streamsOnlyInTransaction() {
    return this == POSTGRESQL;
  }

  /** Whether closing a streamed result reads the rest of it. */
  boolean drainsOnClose() {
    return this == MARIADB || this == MYSQL;
  }

  /**
   * Asks for a result in parts.
   *
   * @param lent whether the connection is in a host's transaction, and so may be used meanwhile
   */
  void stream(Statement statement, boolean lent) throws SQLException {
    if (this == POSTGRESQL || this == MARIADB) {
      statement.setFetchSize(FETCH_SIZE);
    } else if (this == MYSQL && !lent) {
      statement.setFetchSize(Integer.MIN_VALUE);
    }
  }

  void cancel(Connection connection, Statement statement) throws SQLException {
    if (this != MYSQL) {
      if (callOwn(connection) == null) {
        statement.cancel();
      }
      return;
    }
    AtomicBoolean executing =
        callOwn(statement) instanceof AtomicBoolean flag ? flag : new AtomicBoolean();
    executing.set(true);
    try {
      statement.cancel();
    } finally {
      executing.set(false);
    }
  }

  /**
   * Calls the driver's own method. Returns what that gives or else true, or null if there is none.
   */
  private @Nullable Object callOwn(java.sql.Wrapper target) throws SQLException {
    Class<?> own = ownClass(target);
    try {
      return own == null || !target.isWrapperFor(own)
          ? null
          : Objects.requireNonNullElse(
              own.getMethod(requireNonNull(ownMethod)).invoke(target.unwrap(own)), true);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /** A pool, a driver and Sieve may each have a class loader of their own. */
  private @Nullable Class<?> ownClass(Object target) {
    for (Class<?> near : List.of(target.getClass(), JdbcDriver.class)) {
      try {
        return ownClassName == null
            ? null
            : Class.forName(ownClassName, false, near.getClassLoader());
      } catch (ClassNotFoundException e) {
        // The next loader may have it.
      }
    }
    return null;
  }
}
