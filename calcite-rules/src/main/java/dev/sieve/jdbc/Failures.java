package dev.sieve.jdbc;

import com.google.common.base.Throwables;
import dev.sieve.runtime.SieveException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;

/** Turns the runtime's failures into JDBC's. */
final class Failures {
  private static final String QUERY_CANCELED = "57014";
  private static final String OUT_OF_MEMORY = "53200";
  private static final String DATA_EXCEPTION = "22000";

  private Failures() {}

  /** Throws the {@link SieveException} among a failure's causes, if there is one, as JDBC would. */
  static void throwIfFromSieve(Throwable failure) throws SQLException {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof SieveException e) {
        throw switch (e.reason()) {
          case TIMED_OUT -> new SQLTimeoutException(e.getMessage(), QUERY_CANCELED, e);
          case CANCELLED, INTERRUPTED -> new SQLException(e.getMessage(), QUERY_CANCELED, e);
          case OUT_OF_MEMORY -> new SQLException(e.getMessage(), OUT_OF_MEMORY, e);
          case BAD_INPUT -> new SQLException(e.getMessage(), DATA_EXCEPTION, e);
        };
      }
    }
  }
}
