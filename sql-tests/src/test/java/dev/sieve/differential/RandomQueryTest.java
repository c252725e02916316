package dev.sieve.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random statements on Sieve and on the naive evaluator. {@code -Drandom.queries=50000} makes
 * the run long, {@code -Drandom.first=N} starts it at another seed, and {@code
 * -Drandom.storage=SPLIT,ARROW} picks from {@link Storage}.
 */
class RandomQueryTest {
  /** A longer run uses all cores, and prints each failure as it comes. */
  private static final int SHORT_RUN = 300;

  @Test
  void answersAsTheNaiveEvaluatorDoes() {
    long first = Long.getLong("random.first", 0);
    long count = Long.getLong("random.queries", SHORT_RUN);
    String names = System.getProperty("random.storage");
    List<Storage> storages =
        names == null
            ? List.of(Storage.values())
            : Splitter.on(',').splitToStream(names).map(Storage::valueOf).toList();
    LongStream seeds = LongStream.range(first, first + count);
    List<String> failures =
        (count > SHORT_RUN ? seeds.parallel() : seeds)
            .mapToObj(seed -> check(seed, storages, count > SHORT_RUN))
            .filter(Objects::nonNull)
            .toList();
    assertEquals(
        List.of(), failures.stream().limit(3).toList(), failures.size() + " of " + count + " fail");
  }

  private static @Nullable String check(long seed, List<Storage> storages, boolean print) {
    String failure = Trial.of(seed, storages, Statements.Dialect.CONNECTION).check();
    if (failure != null && print) {
      System.out.println("seed " + seed + ": " + failure + "\n");
    }
    return failure;
  }

  static List<Trial> rareShapes() throws IOException {
    return Trial.read("rare-shapes.txt");
  }

  /** Each of these meets a fault that only a long run reaches. */
  @ParameterizedTest(name = "{index}")
  @MethodSource("rareShapes")
  void answersTheRareShapes(Trial trial) {
    assertNull(trial.check());
  }

  @Test
  void theTinyMemoryLimitSpills() throws SQLException {
    List<String> plan =
        Storage.TINY_MEMORY.run(
            "explain analyze select distinct p.id, q.id, r.id, s.id from t0 p, t1 q, t2 r, t3 s",
            SmallTable.generate(new Dice(1), ValueType.INTEGER));
    assertTrue(plan.toString().contains("spilled"), plan::toString);
  }
}
