package dev.sieve.runtime.hash.key;

import java.util.concurrent.ThreadLocalRandom;

/**
 * A hash function drawn at random for each table, so that no one can prepare keys that collide.
 *
 * @param multiplier an odd number; zero makes every key collide
 */
public record KeyHash(long multiplier) {
  public static KeyHash random() {
    return new KeyHash(ThreadLocalRandom.current().nextLong() | 1);
  }

  /** Hashes one word. A 64-bit product would leave evenly spaced keys in clumps, now and then. */
  public long of(long key) {
    return finish(add(0, key));
  }

  /** Ends a running hash. The high bits are the good ones. */
  public static long finish(long hash) {
    return hash * 0x9E37_79B9_7F4A_7C15L;
  }

  /** Adds a word to a running hash, by folding the two halves of a 128-bit product. */
  public long add(long hash, long word) {
    long mixed = hash ^ word ^ multiplier;
    return (mixed * multiplier) ^ Math.multiplyHigh(mixed, multiplier);
  }
}
