package dev.sieve.runtime.store;

import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * How a store lays its rows out in pages. Only the first page grows, so a store never copies much,
 * and no page is so large that a collector gives it regions of its own.
 */
final class Pages {
  static final int SHIFT = 13;
  static final int ROWS = 1 << SHIFT;
  static final int MASK = ROWS - 1;

  private static final int LEAST_ROWS = 16;

  private Pages() {}

  /** The rows for which a store of this size has room. */
  static long capacity(long size) {
    if (size > ROWS) {
      return (size + MASK) & ~(long) MASK;
    }
    return size == 0 ? 0 : Math.max(LEAST_ROWS, Long.highestOneBit(2 * size - 1));
  }

  /**
   * Returns pages with room for this many rows.
   *
   * @param allocate makes an empty page of a given length
   */
  static <P> P[] grow(P[] pages, int oldSize, int newSize, IntFunction<P> allocate) {
    long before = capacity(oldSize);
    long after = capacity(newSize);
    if (after == before) {
      return pages;
    }
    int count = (int) ((after + MASK) >>> SHIFT);
    P[] grown = count <= pages.length ? pages : Arrays.copyOf(pages, 2 * count);
    for (int page = (int) (before >>> SHIFT); page < count; page++) {
      P fresh = allocate.apply((int) Math.min(after, ROWS));
      if (page == 0 && oldSize > 0) {
        System.arraycopy(grown[0], 0, fresh, 0, oldSize);
      }
      grown[page] = fresh;
    }
    return grown;
  }

  /** Copies the start of an array to the rows from {@code row} on. */
  static void write(Object from, int count, Object[] pages, int row) {
    for (int done = 0; done < count; ) {
      int at = row + done;
      int length = Math.min(count - done, ROWS - (at & MASK));
      System.arraycopy(from, done, pages[at >>> SHIFT], at & MASK, length);
      done += length;
    }
  }
}
