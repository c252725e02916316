package dev.sieve.runtime.expr.list.lookup;

import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Vector;

/** A set, with the way to turn a column's values into its keys. Threads may share it. */
public sealed interface Lookup permits LongLookup, DecimalLookup, ObjectLookup, StringLookup {
  Strategy strategy();

  /** About how much heap it retains. */
  long bytes();

  /** The means for one stream to test its batches. */
  Prober newProber();

  /** Tests one value, in any class that a table may hold it in. */
  boolean contains(Object value);

  /** An object that equals the key of a member exactly when the value does in SQL. */
  Object key(Object value);

  /** Tests the batches of one stream. */
  @FunctionalInterface
  interface Prober {
    /**
     * Writes 1 for each selected row that is a member and 0 for the rest, and returns what it has
     * read, which tells the NULLs.
     */
    Vector test(Column column, int[] rows, int count, byte[] hits);
  }
}
