package dev.sieve.runtime.expr.list;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import dev.sieve.runtime.vector.LongVector;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * DECIMAL. Members are {@link BigDecimal}s without trailing zeros.
 *
 * <p>If all members fit 18 digits at one scale, the set holds them as scaled longs. The values of a
 * column may have any scale at run time, whatever its type says.
 *
 * @param scale the scale that most of the column's values have
 */
public record DecimalDomain(int scale) implements Domain {
  private static final int LONG_DIGITS = 18;

  /** The key of a value that no long of {@link #LONG_DIGITS} digits represents. */
  private static final long NOT_SCALED = Long.MIN_VALUE;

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
  public Lookup lookup(List<Object> members, SetOptions options) {
    int common = members.stream().mapToInt(m -> decimal(m).scale()).reduce(scale, Math::max);
    if (members.stream().anyMatch(member -> scaled(member, common) == NOT_SCALED)) {
      return ObjectLookup.of(members, DecimalDomain::normalize);
    }
    LongVector.Reader reader =
        (column, rows, count, into) -> {
          long[] keys = into.values();
          for (int i = 0; i < count; i++) {
            Object value = column.get(rows[i]);
            if (value == null) {
              into.setNull(i);
            } else {
              keys[i] = scaled(value, common);
            }
          }
        };
    return LongLookup.of(
        members, Long.BYTES, options, () -> new LongVector(reader), value -> scaled(value, common));
  }

  /** The value times ten to the power of {@code scale}, or {@link #NOT_SCALED}. */
  private static long scaled(Object value, int scale) {
    BigDecimal number = decimal(value);
    if (number.scale() > scale) {
      number = number.stripTrailingZeros();
    }
    if (number.signum() == 0) {
      return 0;
    }
    long shift = (long) scale - number.scale();
    if (shift < 0 || number.precision() + shift > LONG_DIGITS) {
      return NOT_SCALED;
    }
    // Unlike unscaledValue(), this makes no BigInteger.
    long unscaled = number.scaleByPowerOfTen(number.scale()).longValue();
    return shift == 0 ? unscaled : unscaled * LongMath.pow(10, (int) shift);
  }

  @Override
  public String expected() {
    return "a number";
  }
}
