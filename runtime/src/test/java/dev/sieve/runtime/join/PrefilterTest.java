package dev.sieve.runtime.join;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.set.PrefilterGate;
import dev.sieve.runtime.vector.KeyType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Linq4j;
import org.junit.jupiter.api.Test;

/** When a prefilter is built, what it prunes, and how a stream pauses it. */
class PrefilterTest {
  private static final int WINDOW = 100;

  private final PrefilterGate gate = new PrefilterGate(WINDOW, 0.5);

  @Test
  void poorWindowsDoubleThePauseUpToItsLimit() {
    assertEquals(
        List.of(10, 20, 40, 80, 128, 128),
        IntStream.range(0, 6).mapToObj(i -> pauseAfter(49)).toList());
  }

  @Test
  void aGoodWindowResetsThePause() {
    assertEquals(
        List.of(10, 20, 0, 0, 10), Stream.of(0, 0, 50, 100, 0).map(this::pauseAfter).toList());
  }

  @Test
  void isBuiltForFewKeysUpToAShortSpan() {
    NodeStats atLimit = semiJoin(262_143, Settings.DEFAULT);
    assertEquals(1, atLimit.get(NodeStats.Counter.PREFILTERS_BUILT));
    assertEquals(999, atLimit.get(NodeStats.Counter.ROWS_PRUNED));
    assertEquals(0, semiJoin(262_144, Settings.DEFAULT).get(NodeStats.Counter.PREFILTERS_BUILT));
  }

  @Test
  void aLongerBitmapNeedsEnoughKeysAndTheSetting() {
    assertEquals(1, built(4000, 2048, Settings.DEFAULT));
    assertEquals(0, built(4000, 2049, Settings.DEFAULT));
    PrefilterSettings shorter = new PrefilterSettings(true, 3999 * 128, 0.5, WINDOW);
    assertEquals(0, built(4000, 128, new Settings(1024, 1, Settings.FOLLOW_HEAP, shorter)));
  }

  @Test
  void isNotBuiltForADirectTableOrWhenSwitchedOff() {
    assertEquals(0, semiJoin(1001, Settings.DEFAULT).get(NodeStats.Counter.PREFILTERS_BUILT));
    assertEquals(
        0,
        semiJoin(5000, Fixtures.settings(1024, 1, false)).get(NodeStats.Counter.PREFILTERS_BUILT));
  }

  @Test
  void theJoinGoesOnWithoutItWhenMemoryIsShort() {
    Settings tight = new Settings(1024, 1, 8 << 10, PrefilterSettings.DEFAULT);
    assertEquals(0, semiJoin(262_143, tight).get(NodeStats.Counter.PREFILTERS_BUILT));
  }

  /** Feeds the gate one window, and counts the windows that it then sits out. */
  private int pauseAfter(int pruned) {
    gate.report(WINDOW, WINDOW - pruned);
    int windows = 0;
    while (!gate.admits(WINDOW)) {
      windows++;
    }
    return windows;
  }

  private static long built(int keys, int step, Settings settings) {
    IntStream build = IntStream.range(0, keys).map(i -> -i * step);
    return semiJoin(build, settings).get(NodeStats.Counter.PREFILTERS_BUILT);
  }

  private static NodeStats semiJoin(int greatest, Settings settings) {
    return semiJoin(IntStream.of(0, greatest), settings);
  }

  /** Joins the keys 0 to 999 to a build that has only 0 of them. */
  private static NodeStats semiJoin(IntStream build, Settings settings) {
    Context context =
        Fixtures.context(
            settings,
            Linq4j.asEnumerable(IntStream.range(0, 1000).mapToObj(i -> new Object[] {i}).toList()),
            Linq4j.asEnumerable(build.mapToObj(i -> new Object[] {i}).toList()));
    Operator join =
        new HashJoinOperator(
            7,
            JoinType.SEMI,
            Fixtures.input(Fixtures.rows(0, 1), 1),
            Fixtures.input(Fixtures.rows(1, 1), 1),
            List.of(new JoinKey(0, 0, KeyType.Basic.INTEGER, NullMode.STRICT)),
            null,
            BuildSide.RIGHT,
            false);
    assertEquals(List.of(List.of(0)), Fixtures.read(join, context, 1));
    return context.execution().stats(7);
  }
}
