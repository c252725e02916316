package dev.sieve.jdbc.connection;

import com.google.common.base.Throwables;
import dev.sieve.remote.run.RemoteFailure;
import dev.sieve.runtime.SieveException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;

/** Turns the runtime's failures into JDBC's. */
final class Failures {

  private Failures() {}

  /** Throws the {@link SieveException} among a failure's causes, if there is one, as JDBC would. */
  static void throwIfFromSieve(Throwable failure) throws SQLException {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof IncompatibleClassChangeError error) {
        String mismatch = CalciteVersion.blame(error);
        if (mismatch != null) {
          throw new SQLException(mismatch, failure);
        }
      }
      if (cause instanceof RemoteFailure remote) {
        throw remote.toJdbc();
      }
      if (cause instanceof SieveException e) {
        String state = e.reason().sqlState();
        throw e.reason() == SieveException.Reason.TIMED_OUT
            ? new SQLTimeoutException(e.getMessage(), state, e)
            : new SQLException(e.getMessage(), state, e);
      }
    }
  }
}
