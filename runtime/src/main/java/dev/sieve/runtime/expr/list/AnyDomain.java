package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.expr.list.lookup.ObjectLookup;
import dev.sieve.runtime.set.Strategy;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * ANY, which Calcite also gives a remote column of a type that it does not know. Members are as
 * they were given. Numbers are equal by value, and other objects by {@link Object#equals}.
 */
public record AnyDomain() implements Domain {
  @Override
  public Object member(Object item) {
    return item;
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return ObjectLookup.of(members, AnyDomain::key);
  }

  private static Object key(Object value) {
    BigDecimal number = value instanceof Number ? DecimalDomain.exactValue(value) : null;
    if (number != null) {
      return number;
    }
    return value instanceof byte[] bytes ? new ByteString(bytes) : value;
  }

  @Override
  public String expected() {
    return "a value";
  }
}
