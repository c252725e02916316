package dev.sieve.runtime.scalar.corrected;

import java.util.concurrent.ThreadLocalRandom;

/** Random numbers. The last operand only tells the calls of a statement apart. */
public final class Draws {
  private Draws() {}

  public static double fraction(int unusedCall) {
    return ThreadLocalRandom.current().nextDouble();
  }

  public static int integer(int bound, int unusedCall) {
    return ThreadLocalRandom.current().nextInt(bound);
  }
}
