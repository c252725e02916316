package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;

/** BOOLEAN. Members are {@link Boolean}s. */
public record BooleanDomain() implements Domain {
  @Override
  public Object member(Object item) {
    checkArgument(item instanceof Boolean);
    return item;
  }

  @Override
  public Lookup lookup(List<Object> members, SetOptions options) {
    return LongLookup.ofIntegers(members, Byte.BYTES, options);
  }

  @Override
  public String expected() {
    return "a boolean";
  }
}
