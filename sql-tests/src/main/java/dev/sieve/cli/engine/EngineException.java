package dev.sieve.cli.engine;

import java.math.BigDecimal;
import java.time.Duration;

/** An engine gave no answer. The message is the cause as a user should read it. */
public final class EngineException extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean timeout;

  EngineException(String message, boolean timeout) {
    super(message);
    this.timeout = timeout;
  }

  public boolean isTimeout() {
    return timeout;
  }

  /** Words a time-out. */
  static String still(String step, Duration limit) {
    return "still "
        + step
        + " after "
        + BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString()
        + " s";
  }
}
