package dev.sieve.remote.run;

import dev.sieve.remote.text.SqlText;
import java.sql.SQLException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.util.Static;

/** An error that a remote database has raised. */
public final class RemoteFailure extends CalciteException {
  private static final long serialVersionUID = 1L;

  private final SQLException error;

  /** The message starts as that of Calcite's JDBC adapter does. */
  RemoteFailure(SqlText text, SQLException error) {
    super(
        Static.RESOURCE.exceptionWhilePerformingQueryOnJdbcSubSchema(text.shortened()).str()
            + ": "
            + error.getMessage(),
        error);
    this.error = error;
  }

  /** The error for the caller, with the database's SQL state and code. */
  public SQLException toJdbc() {
    return new SQLException(getMessage(), error.getSQLState(), error.getErrorCode(), this);
  }
}
