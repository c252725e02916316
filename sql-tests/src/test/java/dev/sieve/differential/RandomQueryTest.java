package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs random nested sub-queries on Sieve and on the naive evaluator. {@code
 * -Drandom.queries=50000} makes the run long, and {@code -Drandom.first=N} starts it at another
 * query's seed.
 */
class RandomQueryTest {
  @Test
  void answersAsTheNaiveEvaluatorDoes() {
    long first = Long.getLong("random.first", 0);
    List<String> failures = new ArrayList<>();
    for (long seed = first; seed < first + Long.getLong("random.queries", 300); seed++) {
      String failure = check(seed);
      if (failure != null) {
        failures.add(failure);
      }
    }
    assertEquals("", String.join("\n", failures));
  }

  /** Each of these seeds steps around a fault of Calcite's that only a long run reaches. */
  @ParameterizedTest
  @ValueSource(
      longs = {
        56_665, 59_365, 62_666, 71_890, 77_356, 80_461, 81_948, 82_519, 91_337, 92_124, 99_078,
        602_248, 702_770
      })
  void answersTheRareShapes(long seed) {
    assertNull(check(seed));
  }

  static @Nullable String check(long seed) {
    Trial trial = Trial.of(seed);
    return trial.check(
        () -> {
          try (Connection connection = trial.storage().open(trial.tables())) {
            return Jdbc.rows(connection, trial.query().sql());
          }
        });
  }
}
