package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Times that a plan carries as decimals of milliseconds. Members are as in {@link DecimalDomain}.
 *
 * @param declared the domain of the time's SQL type
 */
public record FineTimeDomain(Domain declared, int scale) implements Domain {
  @Override
  public Object member(Object item) {
    Object time = declared instanceof TemporalDomain type ? type.read(item) : item;
    return decimals().member(time instanceof BigDecimal ? time : declared.member(time));
  }

  @Override
  public Object parameter(Object value) {
    return member(declared instanceof IntervalDomain type ? type.ofUnits(value) : value);
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return decimals().lookup(members, forced);
  }

  @Override
  public String expected() {
    return declared.expected();
  }

  private Domain decimals() {
    return new DecimalDomain(scale);
  }
}
