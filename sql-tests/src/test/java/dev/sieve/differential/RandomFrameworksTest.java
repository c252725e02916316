package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.Sieve;
import dev.sieve.embedding.Host;
import java.io.IOException;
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
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the queries of {@link RandomQueryTest} through {@code Frameworks}, and takes its flags. */
class RandomFrameworksTest {
  private static final List<Storage> STORAGES =
      List.of(Storage.HEAP, Storage.KEYED_AND_SORTED, Storage.JAVA_TYPES, Storage.ARROW);

  @Test
  void sievesPlannerAnswersAsTheNaiveEvaluatorDoes() {
    long first = Long.getLong("random.first", 1_000);
    assertEquals(
        List.of(),
        LongStream.range(first, first + Long.getLong("random.queries", 80))
            .mapToObj(
                seed -> check(Trial.of(seed, STORAGES, Statements.Dialect.SIEVE), Sieve::planner))
            .filter(Objects::nonNull)
            .toList());
  }

  @Test
  void sievesPlannerTakesASubQueryThatIsSimplifiedAway() throws IOException {
    assertNull(check(Trial.read("simplified-away.txt").get(0), Sieve::planner));
  }

  /**
   * Calcite's validator and converter fail on some queries, and Sieve refuses what it cannot trust.
   */
  @Test
  void calcitesPlannerGivesTheAnswerOrAnError() {
    int answered = 0;
    for (long seed = 100; seed < 200; seed++) {
      String failure =
          check(Trial.of(seed, STORAGES, Statements.Dialect.CALCITE), Frameworks::getPlanner);
      if (failure == null) {
        answered++;
      } else {
        assertTrue(
            failure.contains("Sieve cannot trust this plan")
                || failure.contains("PlannerImpl.rel(")
                || failure.contains("Window expressions are not permitted in the HAVING"),
            failure);
      }
    }
    assertTrue(answered >= 90, answered + " answered");
  }

  /** Calcite leaves a variable of each of these undeclared, or numbered for another row. */
  @ParameterizedTest(name = "{index}")
  @MethodSource("misbound")
  void repairsWhatCalcitesPlannerMisbinds(Trial trial) {
    assertNull(check(trial, Frameworks::getPlanner));
  }

  static List<Trial> misbound() throws IOException {
    return Trial.read("misbound-variables.txt");
  }

  private static @Nullable String check(Trial trial, Function<FrameworkConfig, Planner> planners) {
    Host host = new Host(trial.storage().store(trial.sql(), trial.tables()), planners);
    return trial.check(() -> host.runInOrder(host.plan(trial.sql(), Sieve.program())));
  }
}
