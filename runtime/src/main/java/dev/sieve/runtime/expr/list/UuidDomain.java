package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.expr.list.lookup.ObjectLookup;
import dev.sieve.runtime.set.Strategy;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** UUID. Members are {@link UUID}s. */
public record UuidDomain() implements Domain {
  @Override
  public Object member(Object item) {
    if (item instanceof String text) {
      return parse(text);
    }
    checkArgument(item instanceof UUID);
    return item;
  }

  /** {@code =} compares a UUID with a string as text, so text that no UUID has is no error. */
  private static Object parse(String text) {
    try {
      UUID uuid = UUID.fromString(text);
      return uuid.toString().equalsIgnoreCase(text) ? uuid : NoMatch.INSTANCE;
    } catch (IllegalArgumentException e) {
      return NoMatch.INSTANCE;
    }
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return ObjectLookup.of(members, UnaryOperator.identity());
  }

  @Override
  public String expected() {
    return "a UUID";
  }
}
