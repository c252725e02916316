package dev.sieve.runtime.filter;

import dev.sieve.runtime.batch.Keys;
import dev.sieve.runtime.batch.LongKeys;
import dev.sieve.runtime.set.LongSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Looks up values that map one to one onto longs. */
record LongLookup(LongSet set, Supplier<Keys> buffers, ToLongFunction<Object> toKey)
    implements Lookup {
  static LongLookup of(
      List<Object> members,
      int keyBytes,
      SetOptions options,
      Supplier<Keys> buffers,
      ToLongFunction<Object> toKey) {
    long[] keys = members.stream().mapToLong(toKey).toArray();
    return new LongLookup(LongSet.of(keys, keyBytes, options.forced()), buffers, toKey);
  }

  static LongLookup ofIntegers(List<Object> members, int keyBytes, SetOptions options) {
    return of(members, keyBytes, options, LongKeys::new, LongKeys::toLong);
  }

  @Override
  public Keys newKeys() {
    return buffers.get();
  }

  @Override
  public void test(Keys keys, byte[] hits) {
    set.test(((LongKeys) keys).values(), keys.size(), hits);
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
