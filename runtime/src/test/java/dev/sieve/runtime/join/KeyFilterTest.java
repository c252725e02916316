package dev.sieve.runtime.join;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.joinfilter.BuildKeys;
import dev.sieve.runtime.joinfilter.KeyFilter;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.scan.DynamicFilterOperator;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueColumn;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The filters that a join publishes, applied beneath other work. */
class KeyFilterTest {
  private static final int PROBE_ROWS = 60_000;

  static Stream<Arguments> keys() {
    return Stream.of(
        Arguments.of(KeyType.Basic.INTEGER, (IntFunction<Object>) i -> i),
        Arguments.of(KeyType.Basic.INTEGER, (IntFunction<Object>) i -> i * 0x9E37_79B9_7F4A_7C15L),
        Arguments.of(KeyType.Basic.FLOAT, (IntFunction<Object>) i -> i / 7.0),
        Arguments.of(
            KeyType.Basic.DECIMAL,
            (IntFunction<Object>)
                i ->
                    BigDecimal.valueOf(i, 1)
                        .setScale(i % 3 == 0 ? 30 : 1)
                        .scaleByPowerOfTen(i % 2 * 20)),
        Arguments.of(KeyType.Basic.BYTES, (IntFunction<Object>) i -> "a rather long key " + i),
        Arguments.of(KeyType.Basic.OBJECT, (IntFunction<Object>) i -> "key " + i));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void dropsNearlyAllAbsentKeysAndNoOther(KeyType type, IntFunction<Object> key) {
    for (List<Integer> filtered : List.of(List.of(0), List.of(0, 1))) {
      for (boolean mayPause : List.of(false, true)) {
        assertTrue(
            join(type, key, 20, filtered, mayPause).get(NodeStats.Counter.ROWS_PRUNED)
                > 0.93 * PROBE_ROWS);
      }
    }
  }

  @Test
  void buildsNothingWhenEveryRowMatches() {
    NodeStats stats = join(KeyType.Basic.OBJECT, i -> "key " + i, 1, List.of(0, 1), true);
    assertEquals(0, stats.get(NodeStats.Counter.PREFILTERS_BUILT));
  }

  @Test
  void aFilterGivesItsValuesOrItsRange() {
    Context context = Fixtures.context(Settings.DEFAULT);
    KeyRows rows =
        new KeyRows(new Column[] {new ValueColumn(new Object[] {7, null, -3, 7})}, null, 4);
    try (KeyFilter filter =
        new KeyFilter(
            new BuildKeys(List.of(KeyType.Basic.INTEGER), false, () -> rows, 4, null, true),
            KeyFilter.Placement.BENEATH_WORK,
            context,
            NodeStats.OFF)) {
      DynamicFilter.Bounds range = new DynamicFilter.Bounds(-3, 7);
      assertEquals(new DynamicFilter.Summary(List.of(7, -3), range, false), filter.summary(2));
      assertEquals(new DynamicFilter.Summary(null, range, false), filter.summary(1));
      assertEquals(List.of(7), Stream.of(6, 7, null).filter(filter.valueTest()).toList());
    }
  }

  @Test
  void aScreenGoesWhenMemoryIsShortAndAStepThatMayNotPauseStillDrops() {
    Context context = Fixtures.context(new Settings(1024, 1, 20_000, PrefilterSettings.DEFAULT));
    KeyRows rows = new KeyRows(new Column[] {new ValueColumn(new Object[] {0, 100_000})}, null, 2);
    Batch absent = Fixtures.batch(List.<Object[]>of(new Object[] {5}), 1);
    try (KeyFilter filter =
            new KeyFilter(
                new BuildKeys(List.of(KeyType.Basic.INTEGER), false, () -> rows, 2, null, false),
                KeyFilter.Placement.BENEATH_WORK,
                context,
                NodeStats.OFF);
        MemoryBudget.Reservation needed = context.execution().memory().reserve()) {
      Stage.Step pausing = filter.newStep(List.of(0), true);
      assertNull(pausing.apply(absent));
      needed.resize(19_000);
      assertNotNull(pausing.apply(absent));
      assertNull(filter.newStep(List.of(0), false).apply(absent));
    }
  }

  /**
   * Joins on two keys to a build that has every {@code step}-th row, with a filter on some of them.
   */
  private static NodeStats join(
      KeyType type, IntFunction<Object> key, int step, List<Integer> filtered, boolean mayPause) {
    FilterChannel channel = new FilterChannel();
    channel.route(true);
    List<Object[]> probe =
        IntStream.range(0, PROBE_ROWS).mapToObj(i -> new Object[] {key.apply(i), i % 3}).toList();
    List<Object[]> build =
        IntStream.range(0, PROBE_ROWS / step).mapToObj(i -> probe.get(i * step)).toList();
    Operator scan =
        new DynamicFilterOperator(
            Fixtures.columns(probe, 2), new ScanFilter(channel, filtered), mayPause);
    Operator join =
        new HashJoinOperator(
            0,
            JoinType.INNER,
            Fixtures.input(
                scan,
                2,
                0,
                InputTraits.PLAIN,
                List.of(new JoinInput.Channel(channel, filtered, false))),
            Fixtures.input(Fixtures.columns(build, 2), 2),
            List.of(
                new JoinKey(0, 0, type, NullMode.STRICT),
                new JoinKey(1, 1, KeyType.Basic.INTEGER, NullMode.STRICT)),
            null,
            BuildSide.RIGHT,
            false);
    Context context = Fixtures.context(Settings.DEFAULT);
    assertEquals(build.size(), Fixtures.read(join, context, 1).size());
    assertEquals(0, context.execution().memory().used());
    return context.execution().stats(0);
  }
}
