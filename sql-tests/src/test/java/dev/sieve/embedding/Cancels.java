package dev.sieve.embedding;

import java.sql.Statement;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Assertions;

/** Cancels a statement from inside one of its tables. */
final class Cancels {
  private Cancels() {}

  static LongConsumer atRow(long wanted, Statement statement) {
    return row -> {
      if (row == wanted) {
        Assertions.assertDoesNotThrow(statement::cancel);
      }
    };
  }
}
