package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.runtime.expr.list.lookup.LongLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** BOOLEAN. Members are {@link Boolean}s. */
public record BooleanDomain() implements Domain {
  @Override
  public Object member(Object item) {
    checkArgument(item instanceof Boolean);
    return item;
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return LongLookup.ofIntegers(members, Byte.BYTES, forced);
  }

  @Override
  public String expected() {
    return "a boolean";
  }
}
