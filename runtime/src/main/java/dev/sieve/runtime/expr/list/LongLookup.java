package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.set.LongSet;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Looks up values that map one to one onto longs. */
record LongLookup(LongSet set, Supplier<Vector> buffers, ToLongFunction<Object> toKey)
    implements Lookup {
  static LongLookup of(
      List<Object> members,
      int keyBytes,
      SetOptions options,
      Supplier<Vector> buffers,
      ToLongFunction<Object> toKey) {
    long[] keys = members.stream().mapToLong(toKey).toArray();
    return new LongLookup(LongSet.of(keys, keyBytes, options.forced()), buffers, toKey);
  }

  static LongLookup ofIntegers(List<Object> members, int keyBytes, SetOptions options) {
    return of(members, keyBytes, options, LongVector::new, LongVector::toLong);
  }

  @Override
  public Vector newKeys() {
    return buffers.get();
  }

  @Override
  public void test(Vector keys, byte[] hits) {
    set.test(((LongVector) keys).values(), keys.size(), hits);
  }

  @Override
  public boolean contains(Object value) {
    return set.contains(toKey.applyAsLong(value));
  }

  @Override
  public Object key(Object value) {
    return toKey.applyAsLong(value);
  }
}
