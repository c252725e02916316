package dev.sieve.runtime.vector;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Word-wise selection against a plain loop, at every length around a word's. */
class PositionsTest {
  @Test
  void agreesWithAPlainLoop() {
    Random random = new Random(3);
    for (int trial = 0; trial < 2000; trial++) {
      int size = trial % 200;
      int wanted = random.nextInt(3);
      byte[] values = new byte[size + random.nextInt(3)];
      for (int i = 0; i < values.length; i++) {
        values[i] = (byte) (trial % 7 == 0 ? wanted : random.nextInt(3));
      }
      int[] out = new int[size];
      int count = Positions.of(values, size, wanted, out);
      assertArrayEquals(
          IntStream.range(0, size).filter(i -> values[i] == wanted).toArray(),
          Arrays.copyOf(out, count));
    }
  }
}
