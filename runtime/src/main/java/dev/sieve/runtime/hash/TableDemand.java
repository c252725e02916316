package dev.sieve.runtime.hash;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.MemoryBudget;

/**
 * What a build asks of its table, and how a hash table grows to meet that.
 *
 * @param numbered whether it needs each key's id. If not, any id of zero or more stands for a key
 *     that is present
 * @param rows how many rows are expected, or zero if that is not known. More may come
 * @param gambleBytes the memory that a table may take on a guess about the keys to come
 */
record TableDemand(boolean numbered, int rows, long gambleBytes) {
  private static final int FIRST = 16;
  private static final int LAST = (1 << 29) - 1;

  /** Below this, rehashing costs more than spare room does, so a table grows fourfold. */
  private static final int SMALL = 1 << 14;

  /** From this on, spare room costs more, so a table grows by half. */
  private static final int LARGE = 1 << 20;

  /** If one in this many of the rows has come, each with a key of its own, so will the rest. */
  private static final int SAMPLE = 16;

  TableDemand(boolean numbered, int rows, MemoryBudget budget) {
    this(numbered, rows, budget.stake());
  }

  /** The next capacity of a hash table that has to hold this many keys, from so many rows. */
  int capacity(int keys, long rowsSoFar) {
    if (keys > LAST) {
      throw new SieveException(
          SieveException.Reason.OUT_OF_MEMORY,
          "A hash table cannot hold more than " + LAST + " distinct keys");
    }
    int capacity = FIRST;
    while (capacity < keys) {
      capacity += capacity < SMALL ? 3 * capacity : capacity < LARGE ? capacity : capacity / 2;
    }
    boolean distinct = keys >= rowsSoFar - rowsSoFar / 100 && keys >= rows / SAMPLE;
    boolean toTheEnd =
        capacity > rows || (distinct && HashedTable.bytes(rows, numbered) <= gambleBytes);
    return Math.min(LAST, keys <= rows && toTheEnd ? Math.max(1, rows) : capacity);
  }

  /** Whether a finished table has so much more room than keys that it should be rebuilt. */
  static boolean isWasteful(int capacity, int keys) {
    return capacity > SMALL && capacity / 2 > keys;
  }
}
