package dev.sieve.runtime.set;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Lists of integers for the tests, and the comparison of a set with a plain {@link HashSet}. */
final class LongSets {
  private static final long[] EXTREMES = {
    0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE
  };

  private LongSets() {}

  static long[] random(int size, long seed) {
    return new SplittableRandom(seed).longs(size).toArray();
  }

  static long[] steps(long from, long step, int size) {
    return LongStream.range(0, size).map(i -> from + i * step).toArray();
  }

  /** Consecutive values from 0, and one more at {@code span}. */
  static long[] spanning(int size, long span) {
    long[] values = steps(0, 1, size);
    values[size - 1] = span;
    return values;
  }

  /** Probes every member, its neighbours, the keys that differ from it in one bit, and extremes. */
  static void assertHolds(long[] values, LongSet set) {
    Set<Long> expected = new HashSet<>();
    LongStream.Builder probes = LongStream.builder();
    Arrays.stream(EXTREMES).forEach(probes);
    for (int i = 0; i < values.length; i++) {
      long value = values[i];
      expected.add(value);
      probes.add(value).add(value - 1).add(value + 1).add(value ^ (1L << i));
      probes.add(value + (1L << 32)).add(value ^ Long.MIN_VALUE);
    }
    long[] keys = probes.build().toArray();
    byte[] wanted = new byte[keys.length + 1];
    byte[] hits = new byte[keys.length + 1];
    Arrays.fill(hits, (byte) 7);
    wanted[keys.length] = 7;
    for (int i = 0; i < keys.length; i++) {
      long key = keys[i];
      wanted[i] = (byte) (expected.contains(key) ? 1 : 0);
      assertEquals(wanted[i] == 1, set.contains(key), () -> set.strategy() + " on " + key);
    }
    set.test(Arrays.copyOf(keys, hits.length), keys.length, hits);
    assertArrayEquals(wanted, hits, set.strategy().name());
    assertEquals(expected.size(), set.size());
  }
}
