package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.set.KeySet;
import dev.sieve.runtime.vector.Vector;

/** A set, with the way to turn a column's values into its keys. It is immutable. */
public sealed interface Lookup permits LongLookup, ObjectLookup, BytesLookup {
  KeySet set();

  /** The buffer that one stream reads its keys into. */
  Vector newKeys();

  /** Writes 1 for each key that is a member and 0 for the rest. */
  void test(Vector keys, byte[] hits);

  boolean contains(Object value);

  /** An object that equals the key of a member exactly when the value does in SQL. */
  Object key(Object value);
}
