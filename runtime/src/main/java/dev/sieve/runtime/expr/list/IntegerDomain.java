package dev.sieve.runtime.expr.list;

import dev.sieve.runtime.expr.list.lookup.LongLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.Strategy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Integers. Members are {@link Long}s; an unsigned 64-bit value keeps its bits. */
public record IntegerDomain(int bytes, boolean signed) implements Domain {
  /** No integer type has more digits. */
  private static final int MAX_DIGITS = 20;

  @Override
  public Object member(Object item) {
    BigDecimal number = DecimalDomain.exactValue(item);
    if (number == null
        || number.scale() > 0
        || (long) number.precision() - number.scale() > MAX_DIGITS) {
      return NoMatch.INSTANCE;
    }
    BigInteger integer = number.toBigInteger();
    boolean fits =
        signed
            ? integer.bitLength() < bytes * Byte.SIZE
            : integer.signum() >= 0 && integer.bitLength() <= bytes * Byte.SIZE;
    return fits ? Long.valueOf(integer.longValue()) : NoMatch.INSTANCE;
  }

  @Override
  public Lookup lookup(List<Object> members, @Nullable Strategy forced) {
    return LongLookup.ofIntegers(members, bytes, forced);
  }

  @Override
  public String expected() {
    return "a number";
  }
}
