package dev.sieve.remote.sql;

/** Says that a database cannot be sent a tree. Its message is the part that it cannot be sent. */
public final class Unwritable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unwritable(String part) {
    super(part, null, false, false);
  }
}
