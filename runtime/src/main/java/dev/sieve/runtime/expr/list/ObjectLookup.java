package dev.sieve.runtime.expr.list;

import com.google.common.collect.Lists;
import dev.sieve.runtime.set.ObjectSet;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ObjectVector;
import dev.sieve.runtime.vector.Vector;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Looks up values as Java objects.
 *
 * @param toKey does to one value what {@code keyType} does to a batch
 */
record ObjectLookup(ObjectSet set, KeyType keyType, UnaryOperator<Object> toKey) implements Lookup {
  static ObjectLookup of(List<Object> members, KeyType keyType, UnaryOperator<Object> toKey) {
    return new ObjectLookup(ObjectSet.of(Lists.transform(members, toKey::apply)), keyType, toKey);
  }

  @Override
  public Vector newKeys() {
    return keyType.newKeys();
  }

  @Override
  public void test(Vector keys, byte[] hits) {
    set.test(((ObjectVector) keys).values(), keys.size(), hits);
  }

  @Override
  public boolean contains(Object value) {
    return set.contains(key(value));
  }

  @Override
  public Object key(Object value) {
    return toKey.apply(value);
  }
}
