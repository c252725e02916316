package dev.sieve.runtime.scalar;

import org.apache.calcite.linq4j.function.Strict;

/** Calcite's comparisons of floating-point numbers, as functions. Only {@code <>} holds for NaN. */
@Strict
public final class FloatComparisons {
  private FloatComparisons() {}

  public static boolean lessThan(double left, double right) {
    return left < right;
  }

  public static boolean lessThanOrEqual(double left, double right) {
    return left <= right;
  }

  public static boolean greaterThan(double left, double right) {
    return left > right;
  }

  public static boolean greaterThanOrEqual(double left, double right) {
    return left >= right;
  }

  public static boolean equal(double left, double right) {
    return left == right;
  }

  public static boolean notEqual(double left, double right) {
    return left != right;
  }
}
