package dev.sieve.runtime;

import org.jspecify.annotations.Nullable;

/** Ends a running query. The driver reports it as an {@link java.sql.SQLException}. */
public final class SieveException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why the query ended. */
  public enum Reason {
    CANCELLED,
    TIMED_OUT,
    INTERRUPTED,
    OUT_OF_MEMORY,
    BAD_INPUT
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
