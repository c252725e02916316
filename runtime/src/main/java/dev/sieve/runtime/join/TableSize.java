package dev.sieve.runtime.join;

import dev.sieve.runtime.SieveException;

/** How hash tables grow. A table has twice as many chains as it has room for entries. */
final class TableSize {
  private static final int FIRST = 16;
  private static final int LAST = 1 << 29;

  /** Below this, rehashing costs more than spare room does, so a table grows fourfold. */
  private static final int SMALL = 1 << 12;

  private TableSize() {}

  /** The next capacity, a power of two. */
  static int after(int capacity) {
    if (capacity >= LAST) {
      throw new SieveException(
          SieveException.Reason.OUT_OF_MEMORY,
          "A join cannot build more than " + (LAST - 1) + " distinct keys");
    }
    return Math.max(FIRST, capacity * (capacity < SMALL ? 4 : 2));
  }
}
