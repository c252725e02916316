package dev.sieve.runtime.set;

import static dev.sieve.runtime.set.LongSets.assertHolds;
import static dev.sieve.runtime.set.LongSets.steps;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ByteIndexSetTest {
  @Test
  void takesTheLowestByteThatAtMostFourMembersShare() {
    assertPosition(0, new long[] {0, 256, 512, 768}, 4);
    assertPosition(1, new long[] {0, 256, 512, 768, 1024}, 4);
    assertPosition(3, steps(0, -1L << 24, 5), 4);
    assertPosition(7, steps(0, 1L << 56, 256), 8);
  }

  @Test
  void countsDuplicatesOnce() {
    assertPosition(0, new long[] {7, 7, 7, 7, 7, 7, 263}, 4);
  }

  @Test
  void fallsBackWhenNoByteQualifies() {
    long[] fiveValuesPerByte =
        LongStream.range(0, 625)
            .map(i -> (i % 5) | ((i / 5 % 5) << 8) | ((i / 25 % 5) << 16) | ((i / 125) << 24))
            .toArray();
    assertFallsBack(fiveValuesPerByte, 4);
  }

  @Test
  void holdsUpTo1024MembersOfAtLeast32Bits() {
    assertPosition(0, steps(-500, 3, 1024), 4);
    assertFallsBack(steps(-500, 3, 1025), 4);
    assertFallsBack(steps(0, 3, 10), 2);
  }

  @Test
  void paddingMatchesNothingNew() {
    LongSet set = LongSet.of(new long[] {1000}, 4, Strategy.BYTE_INDEX);
    for (long key = -999; key < 1000; key++) {
      assertFalse(set.contains(key));
    }
  }

  private static void assertPosition(int position, long[] values, int keyBytes) {
    LongSet set = LongSet.of(values, keyBytes, Strategy.BYTE_INDEX);
    assertEquals(position, assertInstanceOf(ByteIndexSet.class, set).position());
    assertHolds(values, set);
  }

  private static void assertFallsBack(long[] values, int keyBytes) {
    LongSet set = LongSet.of(values, keyBytes, Strategy.BYTE_INDEX);
    assertNotEquals(Strategy.BYTE_INDEX, set.strategy());
    assertHolds(values, set);
  }
}
