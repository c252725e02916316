package dev.sieve.runtime.sort;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value of a sort key a {@code long}, so that a row with a lower one comes first. Equal
 * ranks decide nothing: a string's is only its first letters. One thread uses it.
 */
final class Ranks {
  /** Stands for any character outside ASCII, where UTF-8 and UTF-16 differ in their order. */
  private static final int BEYOND_ASCII = 0x80;

  private final SortKey key;
  private final LongVector longs;
  private final DecimalVector decimals = new DecimalVector();
  private final BytesVector bytes = new BytesVector();
  private long[] ranks = new long[0];

  Ranks(SortKey key) {
    this.key = key;
    this.longs =
        new LongVector(
            key.order().kind() == ValueOrder.Kind.FLOAT ? Column::readDoubles : Column::readLongs);
  }

  /** The ranks by position, in an array that the next call reuses. */
  long[] of(Column column, int[] rows, int count) {
    ValueOrder.Kind kind = key.order().kind();
    if (kind == ValueOrder.Kind.INTEGER || kind == ValueOrder.Kind.FLOAT) {
      longs.read(column, rows, count);
      long[] values = longs.values();
      for (int i = 0; kind == ValueOrder.Kind.FLOAT && i < count; i++) {
        values[i] = rank(Double.longBitsToDouble(values[i]));
      }
      return directed(values, longs);
    }
    if (kind == ValueOrder.Kind.DECIMAL) {
      decimals.read(column, rows, count);
      long[] values = decimals.unscaled();
      for (int i = 0; (decimals.isWide() || decimals.scale() != key.scale()) && i < count; i++) {
        BigDecimal value = decimals.get(i);
        values[i] = value == null ? 0 : ascending(value);
      }
      return directed(values, decimals);
    }
    if (ranks.length < count) {
      ranks = new long[count];
    }
    if (isPlainText() && column.type() == ValueType.TEXT) {
      bytes.read(column, rows, count);
      for (int i = 0; i < count; i++) {
        ranks[i] =
            bytes.nulls()[i] != 0 ? 0 : prefix(bytes.data(), bytes.starts()[i], bytes.ends()[i]);
      }
      return directed(ranks, bytes);
    }
    for (int i = 0; i < count; i++) {
      ranks[i] = of(column.get(rows[i]));
    }
    return ranks;
  }

  long of(@Nullable Object value) {
    if (value == null) {
      return nullRank();
    }
    return key.descending() ? ~ascending(value) : ascending(value);
  }

  private long ascending(Object value) {
    return switch (key.order().kind()) {
      case INTEGER -> LongVector.toLong(value);
      case FLOAT -> rank((Double) key.order().key(value));
      case DECIMAL ->
          saturate(
              DecimalVector.toDecimal(value)
                  .setScale(key.scale(), RoundingMode.FLOOR)
                  .unscaledValue());
      case TEXT -> isPlainText() ? prefix(value.toString()) : 0;
      case BINARY, NATURAL -> 0;
    };
  }

  private long[] directed(long[] values, Vector vector) {
    int count = vector.size();
    for (int i = 0; key.descending() && i < count; i++) {
      values[i] = ~values[i];
    }
    if (vector.hasNulls()) {
      byte[] nulls = vector.nulls();
      long nullRank = nullRank();
      for (int i = 0; i < count; i++) {
        values[i] ^= (values[i] ^ nullRank) & -(long) nulls[i];
      }
    }
    return values;
  }

  private long nullRank() {
    return key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  private boolean isPlainText() {
    return key.order().kind() == ValueOrder.Kind.TEXT && key.order().collator() == null;
  }

  private static long saturate(BigInteger value) {
    if (value.bitLength() < Long.SIZE) {
      return value.longValue();
    }
    return value.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  private static long prefix(String text) {
    long prefix = Long.MIN_VALUE;
    int last = 0;
    for (int i = 0; i < Math.min(text.length(), Long.BYTES) && last < BEYOND_ASCII; i++) {
      last = Math.min(text.charAt(i), BEYOND_ASCII);
      prefix ^= (long) last << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return prefix;
  }

  private static long prefix(byte[] data, int start, int end) {
    long prefix = Long.MIN_VALUE;
    for (int i = 0; i < Math.min(end - start, Long.BYTES); i++) {
      if (data[start + i] < 0) {
        return prefix(BytesVector.decode(data, start, end));
      }
      prefix ^= (long) data[start + i] << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return prefix;
  }

  /** Adding zero leaves one zero. */
  private static long rank(double value) {
    return ValueOrder.sortable(Double.doubleToRawLongBits(value + 0.0));
  }
}
