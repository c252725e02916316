package dev.sieve.bench.jmh;

import dev.sieve.runtime.set.LongSet;
import dev.sieve.runtime.set.Strategy;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A seeded list of integers and the keys to test against it.
 *
 * @param span the members are drawn from this many consecutive values; 0 means the full width
 */
record SetCase(int keyBits, int size, long span, int hitPercent, int nullPercent) {
  /** Reads what {@link #parameter} wrote, since JMH hands a forked JVM only strings. */
  static SetCase parse(String parameter) {
    String[] fields = parameter.split("/", -1);
    return new SetCase(
        Integer.parseInt(fields[0]),
        Integer.parseInt(fields[1]),
        Long.parseLong(fields[2]),
        Integer.parseInt(fields[3]),
        Integer.parseInt(fields[4]));
  }

  String parameter() {
    return keyBits + "/" + size + "/" + span + "/" + hitPercent + "/" + nullPercent;
  }

  long[] members() {
    SplittableRandom random = new SplittableRandom(size);
    return LongStream.generate(() -> draw(random, span)).distinct().limit(size).toArray();
  }

  /** A miss is drawn from twice the span, so that it lies among the members about half the time. */
  long[] keys(long[] members, int count) {
    LongSet set = build(members, Strategy.HASH);
    SplittableRandom random = new SplittableRandom(-1);
    long[] keys = new long[count];
    for (int i = 0; i < count; i++) {
      if (random.nextInt(100) < hitPercent) {
        keys[i] = members[random.nextInt(size)];
      } else {
        do {
          keys[i] = draw(random, 2 * span);
        } while (set.contains(keys[i]));
      }
    }
    return keys;
  }

  /** Returns 0 for each NULL key, and 1 for the others. */
  byte[] validity(int count) {
    SplittableRandom random = new SplittableRandom(-2);
    byte[] valid = new byte[count];
    for (int i = 0; i < count; i++) {
      valid[i] = (byte) (random.nextInt(100) < nullPercent ? 0 : 1);
    }
    return valid;
  }

  LongSet build(long[] members, @Nullable Strategy forced) {
    return LongSet.of(members, keyBits / Byte.SIZE, forced);
  }

  Strategy chosen() {
    return build(members(), null).strategy();
  }

  /** The strategies that can be forced on these members. */
  Stream<Strategy> admitting() {
    long[] members = members();
    return Stream.of(Strategy.values())
        .filter(strategy -> build(members, strategy).strategy() == strategy);
  }

  String listLabel() {
    String within = span == 0 ? "" : String.format(Locale.ROOT, " within %,d", span);
    return String.format(Locale.ROOT, "%,d × %d-bit%s", size, keyBits, within);
  }

  String probeLabel() {
    String nulls = nullPercent == 0 ? "" : ", " + nullPercent + "% NULL";
    return listLabel() + ", " + hitPercent + "% hits" + nulls;
  }

  private long draw(SplittableRandom random, long bound) {
    return bound == 0 ? random.nextLong() >> (Long.SIZE - keyBits) : random.nextLong(bound);
  }
}
