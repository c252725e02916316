package dev.sieve.bench.suite;

import java.math.BigDecimal;
import java.util.SplittableRandom;

/** Pools of keys that look random. A pool's member is a function of its number. */
final class Keys {
  private Keys() {}

  static long wide(int number) {
    return new SplittableRandom(number).nextLong();
  }

  static int narrow(int number) {
    return (int) wide(number);
  }

  static String word(int number) {
    return "item-" + Long.toString(wide(number) >>> 28, Character.MAX_RADIX);
  }

  static BigDecimal cents(long amount) {
    return BigDecimal.valueOf(amount, 2);
  }
}
