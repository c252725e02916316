package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.set.ObjectSet;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ObjectVector;
import dev.sieve.runtime.vector.Vector;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Looks up values as Java objects.
 *
 * @param toKey gives objects that are equal exactly when the values are
 * @param plain whether the vector has done to each value what {@code toKey} does
 */
record ObjectLookup(ObjectSet set, UnaryOperator<Object> toKey, boolean plain) implements Lookup {
  /** For strings, binaries and UUIDs that are equal as they are. */
  static ObjectLookup ofPlain(List<Object> members, UnaryOperator<Object> toKey) {
    return new ObjectLookup(ObjectSet.of(members), toKey, true);
  }

  static ObjectLookup of(List<Object> members, UnaryOperator<Object> toKey) {
    return new ObjectLookup(ObjectSet.of(members.stream().map(toKey).toList()), toKey, false);
  }

  @Override
  public Vector newKeys() {
    return KeyType.Basic.OBJECT.newKeys();
  }

  @Override
  public void test(Vector keys, byte[] hits) {
    @Nullable Object[] values = ((ObjectVector) keys).values();
    for (int i = 0; !plain && i < keys.size(); i++) {
      Object value = values[i];
      values[i] = value == null ? null : toKey.apply(value);
    }
    set.test(values, keys.size(), hits);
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
