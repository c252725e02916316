package dev.sieve.runtime.join;

/**
 * Numbers distinct keys from 0, in the order in which they were first inserted, if its {@link
 * TableDemand} asks for that.
 */
interface KeyTable {
  int ABSENT = -1;

  /** The name that EXPLAIN ANALYZE shows. */
  String strategy();

  int size();

  /** Writes the id of each live key, or {@link #ABSENT}. Several threads may call it at once. */
  void find(KeyBatch keys, int[] ids);

  /** A table that is being filled. */
  interface Builder {

    /** Writes the id of each live key, giving the next one to a key that is new. */
    void insert(KeyBatch keys, int[] ids);

    KeyTable finish();
  }
}
