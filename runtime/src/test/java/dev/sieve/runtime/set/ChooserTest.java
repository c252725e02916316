package dev.sieve.runtime.set;

import static dev.sieve.runtime.set.LongSets.assertHolds;
import static dev.sieve.runtime.set.LongSets.random;
import static dev.sieve.runtime.set.LongSets.spanning;
import static dev.sieve.runtime.set.LongSets.steps;
import static dev.sieve.runtime.set.Strategy.BITMAP;
import static dev.sieve.runtime.set.Strategy.BYTES;
import static dev.sieve.runtime.set.Strategy.BYTE_INDEX;
import static dev.sieve.runtime.set.Strategy.CHAIN;
import static dev.sieve.runtime.set.Strategy.HASH;
import static dev.sieve.runtime.set.Strategy.ONE_PROBE;
import static dev.sieve.runtime.set.Strategy.RANGE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Both sides of every threshold get the expected strategy, and the right answers. */
class ChooserTest {
  @Test
  void contiguousValuesAreARange() {
    assertChooses(RANGE, new long[] {5}, null);
    assertChooses(RANGE, new long[] {7, 5, 6, 5}, null);
    assertChooses(RANGE, spanning(5000, 4999), null);
    assertChooses(BITMAP, spanning(5000, 5000), null);
  }

  @Test
  void theShortestListsAreChains() {
    assertChooses(CHAIN, new long[0], null);
    assertChooses(CHAIN, steps(0, 2, Chooser.MAX_CHAIN), null);
    assertChooses(ONE_PROBE, steps(0, 2, Chooser.MAX_CHAIN + 1), null);
  }

  @Test
  void shortListsPreferOneProbeToTheBitmap() {
    assertChooses(ONE_PROBE, steps(0, 2, Chooser.MAX_SHORT), null);
    assertChooses(BITMAP, steps(0, 2, Chooser.MAX_SHORT + 1), null);
  }

  @Test
  void anyListMayHaveASmallBitmap() {
    assertChooses(BITMAP, spanning(100, BitmapSet.FREE_BITS - 1), null);
    assertChooses(ONE_PROBE, spanning(100, BitmapSet.FREE_BITS), null);
    assertEquals(BITMAP, LongSet.of(steps(Short.MIN_VALUE, 257, 256), 2, null).strategy());
  }

  @Test
  void aLargeBitmapNeedsEnoughMembers() {
    long bits = 5000 * BitmapSet.MAX_BITS_PER_MEMBER;
    assertChooses(BITMAP, spanning(5000, bits - 1), null);
    assertChooses(HASH, spanning(5000, bits), null);
  }

  @Test
  void oneProbeEndsWhereNoHashSeparatesTheMembers() {
    for (int seed = 0; seed < 20; seed++) {
      assertChooses(ONE_PROBE, random(256, seed), null);
      assertChooses(HASH, random(800, seed), null);
    }
    assertChooses(ONE_PROBE, steps(0, 1_000_003, OneProbeSet.MAX_SIZE), null);
    assertChooses(HASH, steps(0, 1_000_003, OneProbeSet.MAX_SIZE + 1), null);
  }

  @Test
  void theChoiceDependsOnlyOnTheMembers() {
    Set<Strategy> seen = EnumSet.noneOf(Strategy.class);
    for (int seed = 0; seed < 50; seed++) {
      long[] values = random(440, seed);
      long[] reordered =
          LongStream.concat(LongStream.of(values), LongStream.of(values)).sorted().toArray();
      Strategy strategy = LongSet.of(values, 8, null).strategy();
      assertEquals(strategy, LongSet.of(reordered, 8, null).strategy());
      seen.add(strategy);
    }
    assertEquals(Set.of(ONE_PROBE, HASH), seen, "lists of this size should fall either way");
  }

  @Test
  void everyStrategyCanBeForcedOnAListThatItAdmits() {
    for (Strategy strategy : EnumSet.complementOf(EnumSet.of(BYTES))) {
      assertChooses(strategy, steps(-3, 1, 10), strategy);
    }
  }

  @Test
  void aForcedStrategyGivesWayOnAListThatItDoesNotAdmit() {
    assertChooses(ONE_PROBE, random(ChainSet.MAX_SIZE + 1, 0), CHAIN);
    assertChooses(ONE_PROBE, random(10, 0), RANGE);
    assertChooses(ONE_PROBE, random(10, 0), BITMAP);
    assertChooses(ONE_PROBE, random(10, 0), BYTES);
    assertChooses(HASH, random(2000, 0), ONE_PROBE);
    assertChooses(HASH, random(2000, 0), BYTE_INDEX);
    assertChooses(CHAIN, new long[0], HASH);
  }

  private static void assertChooses(Strategy expected, long[] values, @Nullable Strategy forced) {
    LongSet set = LongSet.of(values, 8, forced);
    assertEquals(expected, set.strategy());
    assertHolds(values, set);
  }
}
