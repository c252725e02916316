package dev.sieve.sql;

import dev.sieve.runtime.SieveException;
import java.util.Locale;

/** The most values that a list written in a statement may have. */
final class ListLimit {
  /** Each field of a row counts. A million pairs are planned in a heap of 2 GB. */
  static final int MAX_VALUES = 2_000_000;

  private ListLimit() {}

  static void check(long values) {
    if (values > MAX_VALUES) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          String.format(
              Locale.ROOT,
              "An IN list is too long: the limit is %,d values. Bind the values as one array,"
                  + " as in x = ANY (?), or put them in a table",
              MAX_VALUES));
    }
  }
}
