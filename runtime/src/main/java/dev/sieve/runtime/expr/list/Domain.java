package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that one field of a list's key can take, and how they are looked up. */
public sealed interface Domain
    permits AnyDomain,
        BinaryDomain,
        BooleanDomain,
        DecimalDomain,
        FineTimeDomain,
        FloatDomain,
        IntegerDomain,
        IntervalDomain,
        TemporalDomain,
        TextDomain,
        UuidDomain {
  /**
   * Converts an item, without rounding or cutting it.
   *
   * @return the value that a key must equal, or {@link NoMatch#INSTANCE} if no key can
   * @throws IllegalArgumentException if the item is not of a kind that compares with the key
   */
  Object member(Object item);

  /** As {@link #member}, for the value of a parameter. */
  default Object parameter(Object value) {
    return member(value);
  }

  /**
   * Builds the set of these results of {@link #member}, which may repeat, by the forced strategy if
   * that admits them.
   */
  Lookup lookup(List<Object> members, @Nullable Strategy forced);

  /** What {@link #member} takes, for an error message. */
  String expected();
}
