package dev.sieve.runtime.expr.list.lookup;

import dev.sieve.runtime.set.ObjectSet;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ObjectVector;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Looks up values as Java objects.
 *
 * @param toKey gives objects that are equal exactly when the values are
 */
public record ObjectLookup(ObjectSet set, UnaryOperator<Object> toKey) implements Lookup {
  public static Lookup of(List<Object> members, UnaryOperator<Object> toKey) {
    return new ObjectLookup(ObjectSet.of(members.stream().map(toKey).toList()), toKey);
  }

  @Override
  public Strategy strategy() {
    return set.strategy();
  }

  @Override
  public long bytes() {
    return set.bytes();
  }

  @Override
  public Prober newProber() {
    ObjectVector keys = (ObjectVector) KeyType.Basic.OBJECT.newKeys();
    return (column, rows, count, hits) -> {
      keys.read(column, rows, count);
      @Nullable Object[] values = keys.values();
      for (int i = 0; i < count; i++) {
        Object value = values[i];
        values[i] = value == null ? null : toKey.apply(value);
      }
      set.test(values, count, hits);
      return keys;
    };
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
