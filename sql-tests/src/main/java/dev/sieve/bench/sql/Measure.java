package dev.sieve.bench.sql;

/** What is timed. */
public enum Measure {
  /** From the text to a prepared statement. */
  PREPARE,
  /** From the text to the last row: a prepare and the first run of that statement. */
  WHOLE,
  /** A later run of a prepared statement, with every value read. */
  RUN
}
