package dev.sieve.runtime.compare;

import dev.sieve.runtime.batch.Keys;
import java.util.List;

/** How the values of a type compare, a batch at a time. */
public abstract sealed class Order permits LongOrder, ByteOrdering, ObjectOrder {
  /** Integers, booleans, dates, times and intervals. */
  public static final Order INTEGER = LongOrder.signed();

  /** Unsigned integers, of up to 64 bits. */
  public static final Order UNSIGNED = LongOrder.unsigned();

  /** REAL and DOUBLE. The two zeros are equal, and no comparison with NaN is TRUE. */
  public static final Order FLOAT = LongOrder.floats();

  /** Exact numbers of any class and scale. */
  public static final Order DECIMAL = new ObjectOrder(ObjectOrder::compareDecimals);

  /** Strings or binaries that are Java objects already. */
  public static final Order NATURAL = new ObjectOrder(ObjectOrder::compareNaturally);

  /** Strings as UTF-8, in the order of {@link String#compareTo}. */
  public static final Order UTF8 = new ByteOrdering(true);

  /** Binaries as bytes. */
  public static final Order BYTES = new ByteOrdering(false);

  /** The {@code step} of a right side that has a key for each left one. */
  static final int EACH = -1;

  /** The {@code step} of a right side that is one key. */
  static final int SINGLE = 0;

  Order() {}

  /** Tests keys against constants. What it writes for a NULL key is arbitrary. */
  @FunctionalInterface
  interface Test {
    void apply(Keys keys, byte[] truth);
  }

  /** One side of a range: the keys for which {@code key <comparison> value} holds. */
  record Limit(Comparison comparison, Keys value) {}

  abstract Keys newKeys();

  /** Writes the truth of {@code left[i] <comparison> right[i & step]}, arbitrary for NULLs. */
  abstract void compare(Keys left, Comparison comparison, Keys right, int step, byte[] truth);

  /** The test that all of the limits hold, for one stream. */
  Test within(List<Limit> limits) {
    return new Test() {
      private byte[] next = new byte[0];

      @Override
      public void apply(Keys keys, byte[] truth) {
        compare(keys, limits.get(0).comparison(), limits.get(0).value(), SINGLE, truth);
        for (Limit limit : limits.subList(1, limits.size())) {
          if (next.length < keys.size()) {
            next = new byte[keys.size()];
          }
          compare(keys, limit.comparison(), limit.value(), SINGLE, next);
          for (int i = 0; i < keys.size(); i++) {
            truth[i] &= next[i];
          }
        }
      }
    };
  }
}
