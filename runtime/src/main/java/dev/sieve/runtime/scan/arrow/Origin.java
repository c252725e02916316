package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.SieveException;
import org.jspecify.annotations.Nullable;

/**
 * Where data comes from, so that an error can name it.
 *
 * @param input the file or the table, as a phrase
 * @param column the column, if the error concerns only one
 */
record Origin(String input, @Nullable String column) {
  Origin(String input) {
    this(input, null);
  }

  Origin column(String name) {
    return new Origin(input, name);
  }

  SieveException error(String reason) {
    return error(reason, null);
  }

  SieveException error(String reason, @Nullable Throwable cause) {
    return new SieveException(SieveException.Reason.BAD_INPUT, message(reason), cause);
  }

  String message(String reason) {
    String subject = column == null ? input : "column \"" + column + "\" of " + input;
    return "Cannot read " + subject + ": " + reason;
  }

  /** The error for a failure of Arrow's code, or of a bounds check, on this data. */
  SieveException damaged(Throwable cause) {
    return cause instanceof SieveException named
        ? named
        : error("it is truncated or damaged (" + cause + ")", cause);
  }
}
