package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.Sieve;
import dev.sieve.embedding.Host;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the queries of {@link RandomQueryTest} through {@code Frameworks}, and takes its flags. */
class RandomFrameworksTest {
  @Test
  void sievesPlannerAnswersAsTheNaiveEvaluatorDoes() {
    long first = Long.getLong("random.first", 1_000);
    assertEquals(
        List.of(),
        LongStream.range(first, first + Long.getLong("random.queries", 80))
            .mapToObj(seed -> check(Trial.of(seed), Sieve::planner))
            .filter(Objects::nonNull)
            .toList());
  }

  @Test
  void sievesPlannerTakesASubQueryThatIsSimplifiedAway() {
    assertNull(check(Trial.of(300_481), Sieve::planner));
  }

  /** Calcite's converter fails on some queries, and Sieve refuses what it cannot trust. */
  @Test
  void calcitesPlannerGivesTheAnswerOrAnError() {
    int answered = 0;
    for (long seed = 100; seed < 200; seed++) {
      String failure = check(Trial.of(seed), Frameworks::getPlanner);
      if (failure == null) {
        answered++;
      } else {
        assertTrue(
            failure.contains("Sieve cannot trust this plan")
                || failure.contains("PlannerImpl.rel("),
            failure);
      }
    }
    assertTrue(answered >= 90, answered + " answered");
  }

  /** Calcite leaves a variable of each of these undeclared, or numbered for another row. */
  @ParameterizedTest
  @ValueSource(longs = {3, 93, 247, 302, 467, 723, 740, 749, 806})
  void repairsWhatCalcitesPlannerMisbinds(long seed) {
    assertNull(check(Trial.of(seed), Frameworks::getPlanner));
  }

  private static @Nullable String check(Trial trial, Function<FrameworkConfig, Planner> planners) {
    Host host = new Host(trial.storage().store(trial.tables()), planners);
    return trial.check(() -> host.run(host.plan(trial.query().sql(), Sieve.program())));
  }
}
