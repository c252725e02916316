package dev.sieve.jdbc.run;

import java.time.Duration;

/**
 * What it took to prepare a statement.
 *
 * @param cached whether the plan came from the cache
 */
public record Planning(Duration time, boolean cached) {
  /** For a plan that the host made. */
  static final Planning NONE = new Planning(Duration.ZERO, false);

  public static Planning since(long startNanos, boolean cached) {
    return new Planning(Duration.ofNanos(System.nanoTime() - startNanos), cached);
  }

  /** For the statement's later executions. */
  Planning paid() {
    return new Planning(Duration.ZERO, cached);
  }
}
