package dev.sieve.runtime.join;

import dev.sieve.runtime.SieveException;

/**
 * What a build asks of its table.
 *
 * @param numbered whether it needs each key's id. If not, any id of zero or more stands for a key
 *     that is present
 * @param rows how many rows will come at most
 */
record TableDemand(boolean numbered, int rows) {
  /** For a join that only asks whether a key exists, and takes its rows as they come. */
  static final TableDemand KEYS_ONLY = new TableDemand(false, Integer.MAX_VALUE);

  private static final int FIRST = 16;
  private static final int LAST = (1 << 29) - 1;

  /** Below this, rehashing costs more than spare room does, so a table grows fourfold. */
  private static final int SMALL = 1 << 14;

  /** From this on, spare room costs more, so a table grows by half. */
  private static final int LARGE = 1 << 20;

  static TableDemand numbering(int rows) {
    return new TableDemand(true, rows);
  }

  /** The capacity of a hash table that has to hold this many keys, and may get more. */
  int capacity(int keys) {
    if (keys > LAST) {
      throw new SieveException(
          SieveException.Reason.OUT_OF_MEMORY,
          "A join cannot build more than " + LAST + " distinct keys");
    }
    int capacity = FIRST;
    while (capacity < keys) {
      capacity += capacity < SMALL ? 3 * capacity : capacity < LARGE ? capacity : capacity / 2;
    }
    return Math.max(FIRST, Math.min(capacity, Math.min(rows, LAST)));
  }
}
