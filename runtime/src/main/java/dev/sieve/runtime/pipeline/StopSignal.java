package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.SieveException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The reasons to stop a query early.
 *
 * @param cancelled set when the statement is cancelled
 * @param startMillis when the statement started, by {@link System#currentTimeMillis}
 * @param timeoutMillis how long it may run, or 0 for no limit
 */
public record StopSignal(AtomicBoolean cancelled, long startMillis, long timeoutMillis) {
  /** A signal that only an interrupt raises. */
  public static StopSignal interruptOnly() {
    return new StopSignal(new AtomicBoolean(), 0, 0);
  }

  /** Throws if the query must stop. An interrupted thread stays interrupted. */
  public void check() {
    if (cancelled.get()) {
      throw new SieveException(
          SieveException.Reason.CANCELLED, "Statement canceled: the query was cancelled");
    }
    if (Thread.currentThread().isInterrupted() || Crew.isAbandoned()) {
      throw new SieveException(SieveException.Reason.INTERRUPTED, "The query was interrupted");
    }
    if (timeoutMillis > 0 && System.currentTimeMillis() - startMillis > timeoutMillis) {
      throw new SieveException(
          SieveException.Reason.TIMED_OUT,
          "The query timed out: it ran past its query timeout of " + timeoutMillis + " ms");
    }
  }
}
