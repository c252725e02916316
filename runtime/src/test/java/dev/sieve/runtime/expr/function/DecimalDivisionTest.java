package dev.sieve.runtime.expr.function;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalDivisionTest {
  private static final long LARGEST = 1L << 49;

  @Test
  void givesTheDigitsAndTheScaleOfBigDecimal() {
    Random random = new Random(3);
    for (int i = 0; i < 300_000; i++) {
      long a = number(random);
      long b = number(random);
      int scale = random.nextInt(7);
      if (b != 0) {
        assertEquals(
            BigDecimal.valueOf(a, scale).divide(BigDecimal.valueOf(b, 2), MathContext.DECIMAL64),
            DecimalDivision.divide(a, b, scale - 2),
            () -> a + " / " + b);
      }
    }
  }

  /** Powers of two and five give exact quotients and ties, and those of ten change the shift. */
  private static long number(Random random) {
    long magnitude =
        switch (random.nextInt(5)) {
          case 0 -> (1L << random.nextInt(50)) - random.nextInt(2);
          case 1 ->
              DecimalKernels.powerOfTen(random.nextInt(15)) * (1 + random.nextInt(5))
                  + random.nextInt(3)
                  - 1;
          case 2 -> (long) Math.pow(5, random.nextInt(12)) << random.nextInt(20);
          default -> random.nextLong(LARGEST) >> random.nextInt(49);
        };
    return random.nextBoolean() ? magnitude : -magnitude;
  }
}
