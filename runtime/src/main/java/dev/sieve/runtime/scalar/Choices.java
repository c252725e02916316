package dev.sieve.runtime.scalar;

import org.jspecify.annotations.Nullable;

/** A CASE whose branches have both been computed. */
public final class Choices {
  private Choices() {}

  public static @Nullable Object choose(
      boolean condition, @Nullable Object then, @Nullable Object otherwise) {
    return condition ? then : otherwise;
  }

  /** Returns its argument. */
  public static @Nullable Object same(@Nullable Object value) {
    return value;
  }
}
