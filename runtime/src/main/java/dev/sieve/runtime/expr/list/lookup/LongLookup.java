package dev.sieve.runtime.expr.list.lookup;

import dev.sieve.runtime.set.LongSet;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Looks up values that map one to one onto longs. */
public record LongLookup(LongSet set, KeyType type, ToLongFunction<Object> toKey)
    implements Lookup {
  /** For integers of this many bytes, booleans, dates, times and intervals. */
  public static Lookup ofIntegers(List<Object> members, int keyBytes, @Nullable Strategy forced) {
    return of(members, keyBytes, forced, KeyType.Basic.INTEGER, LongVector::toLong);
  }

  /** For floating-point numbers, none of which is NaN. */
  public static Lookup ofFloats(List<Object> members, @Nullable Strategy forced) {
    return of(members, Long.BYTES, forced, KeyType.Basic.FLOAT, LongLookup::bits);
  }

  private static Lookup of(
      List<Object> members,
      int keyBytes,
      @Nullable Strategy forced,
      KeyType type,
      ToLongFunction<Object> toKey) {
    long[] keys = members.stream().mapToLong(toKey).toArray();
    return new LongLookup(LongSet.of(keys, keyBytes, forced), type, toKey);
  }

  /** Adding zero turns -0.0 into 0.0. */
  private static long bits(Object value) {
    double number =
        value instanceof Number n ? n.doubleValue() : Double.parseDouble(value.toString());
    return Double.doubleToRawLongBits(number + 0.0);
  }

  /** The buffer that one stream reads its keys into. */
  public LongVector newKeys() {
    return (LongVector) type.newKeys();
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
    LongVector keys = newKeys();
    return (column, rows, count, hits) -> {
      keys.read(column, rows, count);
      set.test(keys.values(), count, hits);
      return keys;
    };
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
