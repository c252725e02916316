package dev.sieve.runtime.scan.types;

import dev.sieve.runtime.SieveException;
import org.jspecify.annotations.Nullable;

/**
 * Where data comes from, so that an error can name it.
 *
 * @param input the file or the table, as a phrase
 * @param column the column, if the error concerns only one
 */
public record Origin(String input, @Nullable String column) {
  public Origin(String input) {
    this(input, null);
  }

  public Origin column(String name) {
    return new Origin(input, name);
  }

  public SieveException error(String reason) {
    return error(reason, null);
  }

  public SieveException error(String reason, @Nullable Throwable cause) {
    return new SieveException(SieveException.Reason.BAD_INPUT, message(reason), cause);
  }

  public String message(String reason) {
    String subject = column == null ? input : "column \"" + column + "\" of " + input;
    return "Cannot read " + subject + ": " + reason;
  }

  /** The error for a failure of a library's code, or of a bounds check, on this data. */
  public SieveException damaged(Throwable cause) {
    return cause instanceof SieveException named
        ? named
        : error("it is truncated or damaged (" + cause + ")", cause);
  }
}
