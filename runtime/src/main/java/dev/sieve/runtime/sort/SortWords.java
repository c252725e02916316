package dev.sieve.runtime.sort;

import com.google.common.math.LongMath;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;

/**
 * Normalises the values of a sort key to one {@code long} each, so that a row with a lower word
 * comes first. Equal words mean equal values only where they are {@linkplain #isExact exact}: a
 * string's is its first bytes, and that of a ROW is zero. One thread uses it.
 */
public final class SortWords {
  private final SortKey key;
  private final LongVector longs;
  private final DecimalVector decimals = new DecimalVector();
  private final SortBytes bytes;
  private long[] own = new long[0];
  private byte[] nulls = new byte[0];
  private boolean hasNulls;
  private boolean exact;

  public SortWords(SortKey key) {
    this.key = key;
    this.longs =
        new LongVector(
            key.order().kind() == ValueOrder.Kind.FLOAT ? Column::readDoubles : Column::readLongs);
    this.bytes = new SortBytes(key.order());
  }

  /**
   * The words by position, in an array that the next call reuses. A NULL gets the least or the
   * greatest word, which a value may have too.
   */
  public long[] read(Column column, int[] rows, int count) {
    long[] words =
        switch (key.order().kind()) {
          case INTEGER, FLOAT -> readLongs(column, rows, count);
          case DECIMAL -> readDecimals(column, rows, count);
          default -> readPrefixes(column, rows, count);
        };
    if (key.descending()) {
      for (int i = 0; i < count; i++) {
        words[i] = ~words[i];
      }
    }
    if (hasNulls) {
      byte[] flags = nulls;
      long word = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
      for (int i = 0; i < count; i++) {
        words[i] ^= (words[i] ^ word) & -(long) flags[i];
      }
    }
    return words;
  }

  /** Whether each word of the last read stands for one value only, NULL aside. */
  public boolean isExact() {
    return exact;
  }

  /** False only if the last read had no NULL. */
  public boolean hasNulls() {
    return hasNulls;
  }

  /** 1 for each NULL of the last read, and 0 for the rest. */
  public byte[] nulls() {
    return nulls;
  }

  private long[] readLongs(Column column, int[] rows, int count) {
    longs.read(column, rows, count);
    noteNulls(longs);
    exact = true;
    long[] words = longs.values();
    if (key.order().kind() == ValueOrder.Kind.FLOAT) {
      for (int i = 0; i < count; i++) {
        // Adding zero leaves one zero.
        words[i] =
            ValueOrder.sortable(
                Double.doubleToRawLongBits(Double.longBitsToDouble(words[i]) + 0.0));
      }
    }
    return words;
  }

  /** A decimal's word is its unscaled value at the key's scale, rounded down. */
  private long[] readDecimals(Column column, int[] rows, int count) {
    decimals.read(column, rows, count);
    noteNulls(decimals);
    exact = true;
    long[] words = decimals.unscaled();
    long missing = (long) key.scale() - decimals.scale();
    if (!decimals.isWide() && missing == 0) {
      return words;
    } else if (!decimals.isWide() && Math.abs(missing) <= DecimalVector.NARROW_DIGITS) {
      long factor = LongMath.pow(10, (int) Math.abs(missing));
      for (int i = 0; i < count; i++) {
        long value = words[i];
        words[i] =
            missing > 0 ? LongMath.saturatedMultiply(value, factor) : Math.floorDiv(value, factor);
        exact &= missing > 0 ? words[i] / factor == value : words[i] * factor == value;
        exact &= words[i] != Long.MAX_VALUE && words[i] != Long.MIN_VALUE;
      }
      return words;
    }
    for (int i = 0; i < count; i++) {
      BigDecimal value = decimals.get(i);
      words[i] = value == null ? 0 : floor(value);
    }
    return words;
  }

  private long floor(BigDecimal value) {
    BigDecimal rounded = value.setScale(key.scale(), RoundingMode.FLOOR);
    BigInteger unscaled = rounded.unscaledValue();
    boolean fits = unscaled.bitLength() < Long.SIZE;
    exact &= fits && (value.scale() <= key.scale() || rounded.compareTo(value) == 0);
    return fits ? unscaled.longValue() : unscaled.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  private long[] readPrefixes(Column column, int[] rows, int count) {
    if (own.length < count) {
      own = new long[count];
      nulls = new byte[count];
    }
    column.readNulls(rows, count, nulls);
    hasNulls = true;
    exact = false;
    if (key.order().isBytes()) {
      bytes.forEach(
          column,
          rows,
          0,
          count,
          (i, data, start, end) -> own[i] = SortBytes.word(data, start, end));
    } else {
      Arrays.fill(own, 0, count, 0);
    }
    return own;
  }

  private void noteNulls(Vector vector) {
    nulls = vector.nulls();
    hasNulls = vector.hasNulls();
  }
}
