package dev.sieve.runtime.set;

import java.util.Arrays;

/** The distinct values of a list in ascending order, and the width of the column they are for. */
final class Members {
  private final long[] values;
  private final int keyBytes;

  private Members(long[] values, int keyBytes) {
    this.values = values;
    this.keyBytes = keyBytes;
  }

  static Members of(long[] values, int keyBytes) {
    if (keyBytes != 1 && keyBytes != 2 && keyBytes != 4 && keyBytes != 8) {
      throw new IllegalArgumentException("A key has 1, 2, 4 or 8 bytes, not " + keyBytes);
    }
    long[] sorted = values.clone();
    Arrays.sort(sorted);
    int distinct = 0;
    for (long value : sorted) {
      if (distinct == 0 || value != sorted[distinct - 1]) {
        sorted[distinct++] = value;
      }
    }
    return new Members(Arrays.copyOf(sorted, distinct), keyBytes);
  }

  long[] values() {
    return values;
  }

  int keyBytes() {
    return keyBytes;
  }

  int size() {
    return values.length;
  }

  long min() {
    return values[0];
  }

  /** The greatest member less the least, or {@link Long#MAX_VALUE} if that overflows. */
  long span() {
    long span = values[values.length - 1] - min();
    return span < 0 ? Long.MAX_VALUE : span;
  }

  /**
   * Returns a table with a member in every slot. An unused slot then needs no marker, since a key
   * that equals its padding is a member anyway.
   */
  long[] paddedTable(int slots) {
    long[] table = new long[slots];
    Arrays.fill(table, min());
    return table;
  }
}
