package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Intervals. Members are {@link Long}s of months or milliseconds.
 *
 * @param unit the months or milliseconds in the type's last field, which is what a parameter counts
 */
public record IntervalDomain(BigDecimal unit) implements Domain {
  private static final Domain LONGS = new IntegerDomain(Long.BYTES, true);

  @Override
  public Object member(Object item) {
    return LONGS.member(item);
  }

  @Override
  public Object parameter(Object value) {
    return member(ofUnits(value));
  }

  /** The months or milliseconds that a parameter stands for. NaN and the infinities stay. */
  Object ofUnits(Object value) {
    BigDecimal units = DecimalDomain.exactValue(value);
    return units == null ? value : units.multiply(unit);
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return LONGS.lookup(members, forced);
  }

  @Override
  public String expected() {
    return LONGS.expected();
  }
}
