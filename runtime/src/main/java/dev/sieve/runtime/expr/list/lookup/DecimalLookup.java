package dev.sieve.runtime.expr.list.lookup;

import com.google.common.math.LongMath;
import dev.sieve.runtime.set.LongSet;
import dev.sieve.runtime.set.Strategy;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up decimals. Those that a long holds at the column's scale are a set of such longs. The
 * others matter only for a batch that has wider values, or values of another scale, as Calcite
 * allows.
 *
 * @param others without trailing zeros
 */
public record DecimalLookup(int scale, LongSet unscaled, Set<BigDecimal> others) implements Lookup {
  /** Stands for a value that no long holds. The least long is among the others too. */
  private static final long NOT_SCALED = Long.MIN_VALUE;

  /** About the heap of one of the others. */
  private static final int OTHER_BYTES = 128;

  /** For members without trailing zeros, and a column most of whose values have this scale. */
  public static Lookup of(List<Object> members, int scale, @Nullable Strategy forced) {
    BigDecimal least = BigDecimal.valueOf(NOT_SCALED, scale);
    LongStream.Builder keys = LongStream.builder();
    Set<BigDecimal> others = new HashSet<>();
    for (Object member : members) {
      BigDecimal value = (BigDecimal) member;
      long key = scaled(value, scale);
      if (key == NOT_SCALED) {
        others.add(value);
      }
      if (key != NOT_SCALED || value.compareTo(least) == 0) {
        keys.add(key);
      }
    }
    return new DecimalLookup(scale, LongSet.of(keys.build().toArray(), Long.BYTES, forced), others);
  }

  /** The value times ten to the power of {@code scale}, or {@link #NOT_SCALED}. */
  private static long scaled(BigDecimal value, int scale) {
    if (value.signum() == 0) {
      return 0;
    }
    BigDecimal number = value.scale() > scale ? value.stripTrailingZeros() : value;
    long shift = (long) scale - number.scale();
    long digits = number.precision() + shift;
    if (shift < 0 || digits > DecimalVector.NARROW_DIGITS + 1) {
      return NOT_SCALED;
    } else if (digits > DecimalVector.NARROW_DIGITS) {
      BigInteger whole = number.setScale(scale).unscaledValue();
      return whole.bitLength() < Long.SIZE ? whole.longValue() : NOT_SCALED;
    }
    // Unlike unscaledValue(), this makes no BigInteger.
    long word = number.scaleByPowerOfTen(number.scale()).longValue();
    return shift == 0 ? word : word * LongMath.pow(10, (int) shift);
  }

  @Override
  public Strategy strategy() {
    return unscaled.size() == 0 && !others.isEmpty() ? Strategy.HASH : unscaled.strategy();
  }

  @Override
  public long bytes() {
    return unscaled.bytes() + (long) others.size() * OTHER_BYTES;
  }

  @Override
  public Prober newProber() {
    DecimalVector keys = new DecimalVector();
    return (column, rows, count, hits) -> {
      keys.read(column, rows, count);
      if (!keys.isWide() && keys.scale() == scale) {
        unscaled.test(keys.unscaled(), count, hits);
      } else {
        for (int i = 0; i < count; i++) {
          BigDecimal value = keys.get(i);
          hits[i] = (byte) (value != null && contains(value) ? 1 : 0);
        }
      }
      return keys;
    };
  }

  @Override
  public boolean contains(Object value) {
    BigDecimal number = DecimalVector.toDecimal(value);
    long key = scaled(number, scale);
    return key == NOT_SCALED
        ? others.contains(number.stripTrailingZeros())
        : unscaled.contains(key);
  }

  @Override
  public Object key(Object value) {
    return DecimalVector.toDecimal(value).stripTrailingZeros();
  }
}
