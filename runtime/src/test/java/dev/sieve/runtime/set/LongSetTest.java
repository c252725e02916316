package dev.sieve.runtime.set;

import static dev.sieve.runtime.set.LongSets.assertHolds;
import static dev.sieve.runtime.set.LongSets.random;
import static dev.sieve.runtime.set.LongSets.steps;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whichever strategy is forced, the answers are those of a plain set. */
class LongSetTest {
  private static final long MIN = Long.MIN_VALUE;
  private static final long MAX = Long.MAX_VALUE;

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BYTES")
  void agreesWithAPlainSetOnRandomLists(Strategy forced) {
    SplittableRandom random = new SplittableRandom(forced.name().hashCode());
    int admitted = 0;
    for (int round = 0; round < 500; round++) {
      int keyBytes = 1 << random.nextInt(4);
      long[] values = randomList(random, keyBytes);
      LongSet set = LongSet.of(values, keyBytes, forced);
      assertHolds(values, set);
      admitted += set.strategy() == forced ? 1 : 0;
    }
    assertTrue(admitted >= 40, forced + " ran only " + admitted + " times");
  }

  /** Unsorted values of the given width, with duplicates, over a span of any magnitude. */
  private static long[] randomList(SplittableRandom random, int keyBytes) {
    int unusedBits = Long.SIZE - keyBytes * Byte.SIZE;
    int spanShift = random.nextInt(unusedBits, Long.SIZE);
    long base = random.nextLong();
    return random
        .longs(1 + random.nextInt(1 << random.nextInt(12)))
        .map(bits -> (base + (bits >>> spanShift)) << unusedBits >> unusedBits)
        .toArray();
  }

  @ParameterizedTest
  @EnumSource
  void holdsAtTheExtremesAndOverSpansThatOverflow(Strategy forced) {
    long[][] lists = {
      {},
      {0},
      {MIN},
      {MAX},
      {MIN, MAX},
      {MIN, 0},
      {-1, MAX},
      {0, MAX},
      {MIN, -1, 0, 1, MAX},
      {MIN, MIN + 1, MAX - 1, MAX},
      {Integer.MIN_VALUE, Integer.MAX_VALUE},
      steps(MIN, 1, 70),
      steps(MAX, -1, 70),
      steps(MIN, 3, 70),
      steps(MAX, -3, 70),
      steps(MAX - 35, 1, 70),
      steps(-64, 2, 65)
    };
    for (long[] values : lists) {
      assertHolds(values, LongSet.of(values, 8, forced));
    }
  }

  @Test
  void chainsOfEveryLengthHold() {
    for (int size = 0; size <= ChainSet.MAX_SIZE; size++) {
      long[] values = random(size, size);
      LongSet set = LongSet.of(values, 8, Strategy.CHAIN);
      assertEquals(Strategy.CHAIN, set.strategy());
      assertHolds(values, set);
    }
  }

  @ParameterizedTest
  @EnumSource
  void neitherChangesNorRetainsItsInput(Strategy forced) {
    long[] values = {3, 1, 2, 1};
    LongSet set = LongSet.of(values, 4, forced);
    assertArrayEquals(new long[] {3, 1, 2, 1}, values);
    Arrays.fill(values, 9);
    assertHolds(new long[] {1, 2, 3}, set);
  }

  @Test
  void reportsTheSizeOfItsTables() {
    assertRetains(8192, LongSet.of(steps(0, 257, 256), 2, Strategy.BITMAP));
    assertRetains(8192, LongSet.of(random(9, 0), 8, Strategy.BYTE_INDEX));
    assertRetains(2048, LongSet.of(random(9, 0), 8, Strategy.ONE_PROBE));
    assertRetains(12 << 14, LongSet.of(random(10_000, 0), 8, Strategy.HASH));
    assertRetains(0, LongSet.of(steps(0, 1, 10_000), 8, Strategy.RANGE));
  }

  private static void assertRetains(long tableBytes, LongSet set) {
    long overhead = set.bytes() - tableBytes;
    assertTrue(overhead > 0 && overhead < 100, set.strategy() + " reports " + set.bytes());
  }

  @Test
  void refusesAnUnknownWidth() {
    Exception e =
        assertThrows(IllegalArgumentException.class, () -> LongSet.of(new long[0], 3, null));
    assertEquals("A key has 1, 2, 4 or 8 bytes, not 3", e.getMessage());
  }
}
