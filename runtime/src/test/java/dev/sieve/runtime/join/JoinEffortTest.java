package dev.sieve.runtime.join;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.vector.KeyType;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How much of its inputs a join reads, keeps and tests. */
class JoinEffortTest {
  private final AtomicLong residualTests = new AtomicLong();
  private Settings settings = Settings.DEFAULT;

  @ParameterizedTest
  @EnumSource(JoinType.class)
  void buildsTheSmallerInput(JoinType type) {
    assertEquals(
        "left",
        run(type, NullMode.STRICT, keys(3000), keys(3001), false).get(NodeStats.Choice.BUILD_SIDE));
    assertEquals(
        "right",
        run(type, NullMode.STRICT, keys(3001), keys(3000), false).get(NodeStats.Choice.BUILD_SIDE));
  }

  @ParameterizedTest
  @EnumSource(JoinType.class)
  void anEmptyInputThatDecidesTheResultEndsTheJoin(JoinType type) {
    Enumerable<Object[]> endless =
        Linq4j.asEnumerable(Iterables.cycle(List.<Object[]>of(new Object[] {1})));
    boolean leftDecides = !type.keepsUnmatched(false);
    Enumerable<Object[]> other = leftDecides || !type.keepsUnmatched(true) ? endless : keys(5);
    NodeStats stats =
        run(
            type,
            NullMode.STRICT,
            leftDecides ? keys(0) : other,
            leftDecides ? other : keys(0),
            false);
    assertEquals(type == JoinType.FULL ? 5 : 0, stats.get(NodeStats.Counter.ROWS_OUT));
  }

  @Test
  void aKeysOnlyJoinKeepsWhicheverInputTakesLessMemory() {
    Enumerable<Object[]> fewKeys =
        keys(100_000).select(row -> new Object[] {(Integer) row[0] % 10});
    settings = new Settings(1024, 1, 1 << 20, PrefilterSettings.DEFAULT);
    NodeStats duplicates =
        run(JoinType.ANTI, NullMode.STRICT, keys(90_000), fewKeys, false, BuildSide.LEFT);
    assertEquals("right", duplicates.get(NodeStats.Choice.BUILD_SIDE));
    assertEquals(89_990, duplicates.get(NodeStats.Counter.ROWS_OUT));
    Enumerable<Object[]> manyKeys =
        keys(200_000)
            .select(
                row -> new Object[] {(Integer) row[0] < 10_000 ? row[0] : 1000 * (Integer) row[0]});
    NodeStats distinct =
        run(JoinType.SEMI, NullMode.STRICT, keys(10_000), manyKeys, false, BuildSide.LEFT);
    assertEquals("left", distinct.get(NodeStats.Choice.BUILD_SIDE));
    assertEquals(10_000, distinct.get(NodeStats.Counter.ROWS_OUT));
  }

  @ParameterizedTest
  @EnumSource(names = {"SEMI", "ANTI", "MARK"})
  void aRaceOfLongInputsKeepsTheKeysOfBothItsParts(JoinType type) {
    Enumerable<Object[]> even = keys(40_000).select(row -> new Object[] {2 * (Integer) row[0]});
    for (NullMode nulls : NullMode.values()) {
      NodeStats stats = run(type, nulls, even, keys(60_000), false);
      assertEquals("left", stats.get(NodeStats.Choice.BUILD_SIDE));
      assertEquals(
          type == JoinType.SEMI ? 30_000 : type == JoinType.ANTI ? 10_000 : 40_000,
          stats.get(NodeStats.Counter.ROWS_OUT));
    }
    Enumerable<Object[]> lateNull =
        keys(60_000).concat(Linq4j.singletonEnumerable(new Object[] {null}));
    assertEquals(
        type == JoinType.ANTI ? 0 : 40_000,
        run(type, NullMode.NULL_AWARE, even, lateNull, false).get(NodeStats.Counter.ROWS_OUT));
  }

  @Test
  void notInStopsAtTheFirstNull() {
    Enumerable<Object[]> endless =
        Linq4j.asEnumerable(Iterables.cycle(new Object[] {1}, new Object[] {null}));
    assertEquals(
        0,
        run(JoinType.ANTI, NullMode.NULL_AWARE, endless, endless, false, BuildSide.RIGHT)
            .get(NodeStats.Counter.ROWS_OUT));
  }

  @ParameterizedTest
  @EnumSource(names = {"SEMI", "ANTI", "MARK"})
  void stopsAtTheFirstRowThatPassesTheResidual(JoinType type) {
    Enumerable<Object[]> same =
        Linq4j.asEnumerable(Collections.nCopies(500, 1)).select(key -> new Object[] {key});
    for (BuildSide side : List.of(BuildSide.LEFT, BuildSide.RIGHT)) {
      residualTests.set(0);
      run(type, NullMode.STRICT, same, same, true, side);
      assertEquals(500, residualTests.get());
    }
  }

  @Test
  void readsAnEnumeratorThatOverwritesItsRow() {
    Supplier<Enumerable<Object[]>> reusing =
        () -> {
          Object[] row = new Object[1];
          return keys(300)
              .select(
                  key -> {
                    row[0] = key[0];
                    return row;
                  });
        };
    assertEquals(
        300,
        run(JoinType.INNER, NullMode.STRICT, reusing.get(), reusing.get(), false)
            .get(NodeStats.Counter.ROWS_OUT));
  }

  private static Enumerable<Object[]> keys(int count) {
    return Linq4j.asEnumerable(IntStream.range(0, count).mapToObj(i -> new Object[] {i}).toList());
  }

  private NodeStats run(
      JoinType type,
      NullMode nulls,
      Enumerable<Object[]> left,
      Enumerable<Object[]> right,
      boolean residual) {
    return run(type, nulls, left, right, residual, BuildSide.SMALLER);
  }

  private NodeStats run(
      JoinType type,
      NullMode nulls,
      Enumerable<Object[]> left,
      Enumerable<Object[]> right,
      boolean residual,
      BuildSide side) {
    Context context = Fixtures.context(settings, left, right);
    Operator join =
        new HashJoinOperator(
            0,
            type,
            Fixtures.input(Fixtures.rows(0, 1), 1),
            Fixtures.input(Fixtures.rows(1, 1), 1),
            List.of(new JoinKey(0, 0, KeyType.Basic.INTEGER, nulls)),
            residual
                ? Fixtures.residual(1, 0, (l, r) -> residualTests.incrementAndGet() > 0)
                : null,
            side,
            false);
    Fixtures.read(join.observedAs(0, 0), context, 1);
    return context.execution().stats(0);
  }
}
