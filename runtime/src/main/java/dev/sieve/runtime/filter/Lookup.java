package dev.sieve.runtime.filter;

import dev.sieve.runtime.batch.Keys;
import dev.sieve.runtime.set.KeySet;

/** A set, with the way to turn a column's values into its keys. It is immutable. */
public sealed interface Lookup permits LongLookup, ObjectLookup, BytesLookup {
  KeySet set();

  /** The buffer that one stream reads its keys into. */
  Keys newKeys();

  /** Writes 1 for each key that is a member and 0 for the rest. */
  void test(Keys keys, byte[] hits);

  boolean contains(Object value);

  /** An object that equals the key of a member exactly when the value does in SQL. */
  Object key(Object value);
}
