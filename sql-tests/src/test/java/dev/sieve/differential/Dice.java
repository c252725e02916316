package dev.sieve.differential;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The random choices of one seed. */
record Dice(Random random) {
  Dice(long seed) {
    this(new Random(new SplittableRandom(seed).nextLong()));
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  String pick(String... options) {
    return pick(List.of(options));
  }

  /** Returns one of few values, so that they often repeat and match. */
  @Nullable Integer value(int nullPercent) {
    return percent(nullPercent) ? null : below(4);
  }
}
