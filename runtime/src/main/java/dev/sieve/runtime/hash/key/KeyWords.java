package dev.sieve.runtime.hash.key;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Reads keys as single 64-bit words, which are equal exactly when the keys are. Every integer and
 * floating-point number has a word. So has a string of up to 7 bytes, and a decimal of up to 16
 * digits, whatever its scale. Other strings and decimals are read as {@link #NO_WORD}.
 */
public final class KeyWords {
  /** Stands for a string or a decimal that has no word. */
  public static final long NO_WORD = Long.MIN_VALUE;

  private static final int SCALE_BITS = 5;
  private static final long MAX_UNSCALED = 1L << (61 - SCALE_BITS);

  private KeyWords() {}

  /** Whether every key of a type has a word. */
  public static boolean isTotal(KeyType type) {
    return type == KeyType.Basic.INTEGER || type == KeyType.Basic.FLOAT;
  }

  /** Whether some keys of a type have a word, and others have none. */
  public static boolean isPartial(KeyType type) {
    return type == KeyType.Basic.DECIMAL || type == KeyType.Basic.BYTES;
  }

  /** A vector of the words of keys that are looked up, or that are {@code members} of a table. */
  public static LongVector newVector(KeyType type, boolean members) {
    if (type == KeyType.Basic.DECIMAL) {
      DecimalVector decimals = new DecimalVector();
      return new LongVector(
          (column, rows, count, into) -> {
            decimals.read(column, rows, count);
            ofDecimals(decimals, into);
          });
    }
    if (type == KeyType.Basic.BYTES) {
      BytesVector bytes = new BytesVector();
      return new LongVector(
          (column, rows, count, into) -> {
            bytes.read(column, rows, count);
            ofBytes(bytes, into);
          });
    }
    return (LongVector) (members ? type.newMemberKeys() : type.newKeys());
  }

  /** Whether every string or decimal that was read has a word. */
  public static boolean allHaveWords(LongVector words) {
    long[] values = words.values();
    byte[] nulls = words.nulls();
    for (int i = 0, n = words.size(); i < n; i++) {
      if (values[i] == NO_WORD && nulls[i] == 0) {
        return false;
      }
    }
    return true;
  }

  /** The word is the bytes, and above them one set bit, which tells the length. */
  private static void ofBytes(BytesVector bytes, LongVector into) {
    long[] words = into.values();
    byte[] data = bytes.data();
    int[] starts = bytes.starts();
    int[] ends = bytes.ends();
    for (int i = 0, n = bytes.size(); i < n; i++) {
      int length = ends[i] - starts[i];
      long end = 1L << (Byte.SIZE * length);
      words[i] =
          length < Long.BYTES ? (ByteKeyColumn.word(data, starts[i]) & (end - 1)) | end : NO_WORD;
    }
    copyNulls(bytes, into);
  }

  /** The word is the digits without the zeros that end the fraction, and then the scale. */
  private static void ofDecimals(DecimalVector decimals, LongVector into) {
    long[] words = into.values();
    long[] unscaled = decimals.unscaled();
    int scale = decimals.scale();
    boolean boxed = decimals.isWide() || scale < 0;
    for (int i = 0, n = decimals.size(); i < n; i++) {
      words[i] = boxed ? word(decimals.get(i)) : word(unscaled[i], scale);
    }
    copyNulls(decimals, into);
  }

  private static long word(@Nullable BigDecimal value) {
    BigDecimal stripped = value == null ? BigDecimal.ZERO : value.stripTrailingZeros();
    int scale = Math.max(0, stripped.scale());
    if ((long) stripped.precision() + scale - stripped.scale() > DecimalVector.NARROW_DIGITS) {
      return NO_WORD;
    }
    return word(stripped.scaleByPowerOfTen(scale).longValue(), scale);
  }

  private static long word(long unscaled, int scale) {
    long digits = unscaled;
    int places = scale;
    while (places > 0 && digits % 10 == 0) {
      digits /= 10;
      places--;
    }
    boolean fits = digits < MAX_UNSCALED && digits > -MAX_UNSCALED && places < 1 << SCALE_BITS;
    return fits ? digits << SCALE_BITS | places : NO_WORD;
  }

  private static void copyNulls(Vector from, Vector into) {
    if (from.hasNulls()) {
      System.arraycopy(from.nulls(), 0, into.writeNulls(), 0, from.size());
    }
  }
}
