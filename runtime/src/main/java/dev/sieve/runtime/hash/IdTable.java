package dev.sieve.runtime.hash;

import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.set.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys from 0, in the order of their insertion, if its {@link TableDemand} asks
 * for that.
 */
interface IdTable {
  int ABSENT = KeyTable.ABSENT;

  /** The name that EXPLAIN ANALYZE shows. */
  String strategy();

  int size();

  /** Writes the id of each live key, or {@link #ABSENT}. Several threads may call it at once. */
  void find(KeyBatch keys, int[] ids);

  /** A table that is being filled. */
  interface Builder extends IdTable {
    /**
     * Writes the id of each live key, giving the next one to a key that is new.
     *
     * @return false, with no key added, if the memory to grow was refused
     */
    boolean insert(KeyBatch keys, int[] ids, Claim claim);

    /** The range of keys that are words, if it is known. */
    default @Nullable KeyRange range() {
      return null;
    }

    IdTable finish();
  }
}
