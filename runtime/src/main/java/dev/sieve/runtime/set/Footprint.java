package dev.sieve.runtime.set;

/** Estimates of heap sizes, for a 64-bit JVM with compressed references. */
final class Footprint {
  /** An object with a few fields. */
  static final int OBJECT = 32;

  /** An array's header. */
  static final int ARRAY = 16;

  private Footprint() {}

  /** An object that holds one table. */
  static long of(long[] table) {
    return OBJECT + ARRAY + (long) Long.BYTES * table.length;
  }
}
