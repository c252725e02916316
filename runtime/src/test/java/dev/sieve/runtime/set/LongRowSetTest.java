package dev.sieve.runtime.set;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LongRowSetTest {
  private static final long[] VALUES = {
    -2, -1, 0, 1, 2, 3, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE
  };

  @ParameterizedTest
  @CsvSource({"2, 1", "2, 40", "3, 300", "5, 5000"})
  void agreesWithASetOfLists(int width, int members) {
    Random random = new Random(members);
    long[][] rows = columns(random, width, members);
    Set<List<Long>> expected =
        IntStream.range(0, members).mapToObj(i -> row(rows, i)).collect(Collectors.toSet());
    long[][] keys = columns(random, width, 2000);
    byte[] hits = new byte[2000];
    LongRowSet.of(rows).new Tester().test(keys, hits.length, hits);
    for (int i = 0; i < hits.length; i++) {
      assertEquals(expected.contains(row(keys, i)) ? 1 : 0, hits[i], row(keys, i)::toString);
    }
  }

  private static long[][] columns(Random random, int width, int count) {
    long[][] columns = new long[width][];
    Arrays.setAll(
        columns, field -> random.ints(count, 0, VALUES.length).mapToLong(i -> VALUES[i]).toArray());
    return columns;
  }

  private static List<Long> row(long[][] columns, int index) {
    return Arrays.stream(columns).map(column -> column[index]).toList();
  }
}
