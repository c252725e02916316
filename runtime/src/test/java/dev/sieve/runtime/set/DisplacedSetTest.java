package dev.sieve.runtime.set;

import static dev.sieve.runtime.set.LongSets.assertHolds;
import static dev.sieve.runtime.set.LongSets.random;
import static dev.sieve.runtime.set.LongSets.steps;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DisplacedSetTest {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  /** Offers one multiplier a number of times and then random ones, and counts the attempts. */
  private static final class Multipliers implements RandomGenerator {
    private final SplittableRandom random = new SplittableRandom(1);
    private final int repeats;
    int drawn;

    Multipliers(int repeats) {
      this.repeats = repeats;
    }

    @Override
    public long nextLong() {
      return drawn++ < repeats ? GOLDEN : random.nextLong();
    }

    @Override
    public int nextInt() {
      return random.nextInt();
    }
  }

  /** Values whose products with {@link #GOLDEN} are 0, 1, 2 and so on, and so all collide. */
  private static long[] colliding(int size) {
    long inverse = BigInteger.valueOf(GOLDEN).modInverse(BigInteger.ONE.shiftLeft(64)).longValue();
    return steps(0, inverse, size);
  }

  @Test
  void aMultiplierUnderWhichMembersCollideIsReplaced() {
    for (int size : new int[] {2, 20, 100_000}) {
      Multipliers multipliers = new Multipliers(1);
      assertHolds(colliding(size), DisplacedSet.build(Members.of(colliding(size), 8), multipliers));
      assertTrue(multipliers.drawn > 1);
    }
  }

  @Test
  void keysThatShareAMembersSlotMiss() {
    long[] keys = colliding(100);
    Multipliers multipliers = new Multipliers(1);
    LongSet set = DisplacedSet.build(Members.of(new long[] {keys[7]}, 8), multipliers);
    assertEquals(1, multipliers.drawn);
    assertEquals(List.of(keys[7]), LongStream.of(keys).filter(set::contains).boxed().toList());
  }

  @Test
  void membersWithTheSameBucketAndHomeCannotBePlaced() {
    Placement placement = new Placement(colliding(2), new DisplacedSet.Hash(GOLDEN, 10));
    assertNull(placement.displacements(new SplittableRandom(0)));
  }

  @Test
  void theTableGrowsAfterRepeatedFailures() {
    Members members = Members.of(colliding(1000), 8);
    LongSet usual = DisplacedSet.build(members, new Multipliers(0));
    LongSet grown = DisplacedSet.build(members, new Multipliers(DisplacedSet.ATTEMPTS_PER_SIZE));
    assertEquals(2, (double) grown.bytes() / usual.bytes(), 0.01);
    assertHolds(members.values(), grown);
  }

  /** Regular lists are the weak spot of multiplicative hashes. The size gives the highest load. */
  @Test
  void regularListsNeedFewAttempts() {
    int size = 6553;
    List<long[]> lists =
        List.of(
            random(size, 0),
            steps(0, 1, size),
            steps(1_700_000_000_000L, 86_400_000, size),
            steps(0, 1L << 50, size),
            LongStream.range(0, size).map(i -> ((i / 81) << 32) | (i % 81)).toArray(),
            LongStream.range(0, size)
                .map(i -> Long.parseLong(Long.toBinaryString(i), 16))
                .toArray(),
            LongStream.range(0, size).map(i -> Double.doubleToLongBits(i * 0.25)).toArray());
    for (long[] values : lists) {
      Members members = Members.of(values, 8);
      Multipliers multipliers = new Multipliers(0);
      for (int build = 0; build < 40; build++) {
        assertTrue(DisplacedSet.build(members, multipliers).contains(values[build]));
      }
      assertTrue(multipliers.drawn < 80, "40 builds took " + multipliers.drawn + " attempts");
      assertHolds(values, DisplacedSet.build(members, multipliers));
    }
  }

  @Test
  void aMillionMembersTakeAtMost32BytesEach() {
    long[] values = random(1_000_000, 0);
    LongSet set = LongSet.of(values, 8, null);
    assertEquals(values.length, LongStream.of(values).filter(set::contains).count());
    assertEquals(0, LongStream.of(random(100_000, 1)).filter(set::contains).count());
    assertTrue(set.bytes() <= 32L * values.length);
  }
}
