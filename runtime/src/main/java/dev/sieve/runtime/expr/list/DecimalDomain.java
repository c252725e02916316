package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.runtime.expr.list.lookup.DecimalLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * DECIMAL. Members are {@link BigDecimal}s without trailing zeros.
 *
 * @param scale the scale that most of the column's values have
 */
public record DecimalDomain(int scale) implements Domain {

  /** A number or its text, without trailing zeros; null for NaN and the infinities. */
  static @Nullable BigDecimal exactValue(Object item) {
    checkArgument(item instanceof Number || item instanceof String);
    if ((item instanceof Double || item instanceof Float)
        && !Double.isFinite(((Number) item).doubleValue())) {
      return null;
    }
    if (item instanceof Double || item instanceof Float) {
      // The shortest text of a large whole number has zeros in place of its last digits.
      double value = ((Number) item).doubleValue();
      return normalize(value == Math.rint(value) ? new BigDecimal(value) : item);
    }
    return normalize(item);
  }

  private static BigDecimal normalize(Object value) {
    return decimal(value).stripTrailingZeros();
  }

  private static BigDecimal decimal(Object value) {
    return value instanceof BigDecimal d ? d : new BigDecimal(value.toString().trim());
  }

  @Override
  public Object member(Object item) {
    BigDecimal number = exactValue(item);
    return number == null ? NoMatch.INSTANCE : number;
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return DecimalLookup.of(members, scale, forced);
  }

  @Override
  public String expected() {
    return "a number";
  }
}
