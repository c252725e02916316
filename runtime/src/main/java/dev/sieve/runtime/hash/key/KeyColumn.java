package dev.sieve.runtime.hash.key;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;

/** One key of each entry of a hash table. A NULL gets here only if it is null-safe. */
public interface KeyColumn {
  /** What NULL adds to a hash. */
  long NULL_WORD = 0x5151_7E7E_A3A3_0909L;

  static KeyColumn of(Vector keys) {
    if (keys instanceof LongVector) {
      return new LongKeyColumn();
    }
    return keys instanceof BytesVector ? new ByteKeyColumn() : new ObjectKeyColumn();
  }

  /** Adds the key at each of the positions to that position's running hash. */
  void hash(KeyHash hash, Vector keys, int[] positions, int count, long[] hashes);

  /** Adds an entry's key to a running hash, as {@link #hash} would. */
  long hashEntry(KeyHash hash, long running, int entry);

  /** Switches to a hash that keys cannot be chosen to defeat, if the present one is not such. */
  default void harden() {}

  boolean equal(Vector keys, int position, int entry);

  /**
   * Sets the id at each of some positions to -1 if its key is not that of its candidate entry. The
   * stored keys are first {@code fetched}, in a loop so short that their cache misses overlap.
   */
  void compare(Vector keys, int[] positions, int[] entries, int count, long[] fetched, int[] ids);

  /** The memory that storing all these keys may take, beyond that of their entries. */
  default long growth(Vector keys) {
    return 0;
  }

  /** Stores the key of a new entry, which follows the last. */
  void set(int entry, Vector keys, int position);

  void resize(int capacity);

  /** The memory that the column takes with room for this many entries. */
  long bytes(int capacity);
}
