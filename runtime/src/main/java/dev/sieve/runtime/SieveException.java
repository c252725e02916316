package dev.sieve.runtime;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Ends a running query. The driver reports it as an {@link java.sql.SQLException}. */
@API(status = API.Status.STABLE)
public final class SieveException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why the query ended. */
  public enum Reason {
    CANCELLED("57014"),
    TIMED_OUT("57014"),
    INTERRUPTED("57014"),
    OUT_OF_MEMORY("53200"),
    DISK_FULL("53100"),
    DISK_FAILED("58030"),
    BAD_INPUT("22000"),
    NUMERIC_OVERFLOW("22003");

    private final String sqlState;

    Reason(String sqlState) {
      this.sqlState = sqlState;
    }

    public String sqlState() {
      return sqlState;
    }

    /** Whether a value caused it, and not the state of the query or the machine. */
    public boolean isAboutData() {
      return sqlState.startsWith("22");
    }
  }

  private final Reason reason;

  public SieveException(Reason reason, String message) {
    this(reason, message, null);
  }

  public SieveException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
