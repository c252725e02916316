package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.runtime.expr.list.lookup.LongLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * REAL and DOUBLE, keyed by the bits of a double. Members are {@link Double}s other than NaN and
 * the negative zero.
 *
 * @param single whether {@code =} reads an exact number as a REAL, as it does beside one
 */
public record FloatDomain(boolean single) implements Domain {
  @Override
  public Object member(Object item) {
    double value;
    if (item instanceof Double || item instanceof Float) {
      value = ((Number) item).doubleValue();
    } else {
      checkArgument(item instanceof Number || item instanceof String);
      String text = item.toString();
      value = single ? Float.parseFloat(text) : Double.parseDouble(text);
      if (Double.isInfinite(value) && !text.contains("Infinity")) {
        return NoMatch.INSTANCE;
      }
    }
    return Double.isNaN(value) ? NoMatch.INSTANCE : Double.valueOf(value + 0.0);
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return LongLookup.ofFloats(members, forced);
  }

  @Override
  public String expected() {
    return "a number";
  }
}
