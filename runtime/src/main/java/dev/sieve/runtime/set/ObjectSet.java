package dev.sieve.runtime.set;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A set of strings, decimals or other objects, which match by {@link Object#equals}. */
public sealed interface ObjectSet extends KeySet permits FingerprintedSet {
  /**
   * Builds a set of the values, which may repeat and must not be null. If their class is {@code
   * Comparable} to itself, equal hash codes cost only logarithmic time.
   */
  static ObjectSet of(Collection<?> values) {
    return new FingerprintedSet(values);
  }

  boolean contains(Object key);

  /** Sets each of the first {@code count} hits to 1 if its key is a member; a null key gives 0. */
  void test(@Nullable Object[] keys, int count, byte[] hits);
}
