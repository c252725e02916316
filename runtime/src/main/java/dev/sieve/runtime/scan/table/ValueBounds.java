package dev.sieve.runtime.scan.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.calcite.avatica.util.ByteString;

/** Finds the values that lie between the least and the greatest of some rows. */
public final class ValueBounds {
  /** Longer bounds seldom rule out more, and would take memory. */
  private static final int MAX_BYTES = 64;

  private ValueBounds() {}

  /** Reads the first rows of a column. */
  static ValueSet of(Column column, int count) {
    return switch (column.type()) {
      case BOOLEAN, BYTE, SHORT, INT, LONG -> {
        LongVector vector = new LongVector();
        vector.read(column, Batch.ALL, count);
        yield words(vector, vector.values(), 0);
      }
      case DECIMAL -> {
        DecimalVector vector = new DecimalVector();
        vector.read(column, Batch.ALL, count);
        yield vector.isWide() ? ValueSet.ALL : words(vector, vector.unscaled(), vector.scale());
      }
      case FLOAT, DOUBLE -> doubles(column, count);
      case TEXT, BINARY -> bytes(column, count);
      case OBJECT -> ValueSet.ALL;
    };
  }

  /**
   * The strings whose UTF-8 lies between two bounds, either of which may have been cut short. Java
   * orders strings otherwise from U+D800 on, so a bound ends before any such character.
   */
  public static ValueSet ofText(byte[] least, byte[] greatest, boolean greatestIsWhole) {
    String from = orderedPrefix(least);
    String to = orderedPrefix(greatest);
    if (greatestIsWhole && to.getBytes(UTF_8).length == greatest.length) {
      return ValueSet.between(from, to);
    } else if (to.isEmpty()) {
      return ValueSet.atLeast(from);
    }
    int last = to.length() - 1;
    return upTo(from, to.substring(0, last) + (char) (to.charAt(last) + 1));
  }

  /** The same for binaries. */
  public static ValueSet ofBinary(byte[] least, byte[] greatest, boolean greatestIsWhole) {
    ByteString from = new ByteString(Arrays.copyOf(least, Math.min(least.length, MAX_BYTES)));
    if (greatestIsWhole && greatest.length <= MAX_BYTES) {
      return ValueSet.between(from, new ByteString(greatest));
    }
    for (int last = Math.min(greatest.length, MAX_BYTES) - 1; last >= 0; last--) {
      if (greatest[last] != -1) {
        byte[] beyond = Arrays.copyOf(greatest, last + 1);
        beyond[last]++;
        return upTo(from, new ByteString(beyond));
      }
    }
    return ValueSet.atLeast(from);
  }

  private static <C extends Comparable<C>> ValueSet upTo(C least, C beyond) {
    return least.compareTo(beyond) < 0
        ? ValueSet.atLeast(least).and(ValueSet.lessThan(beyond))
        : ValueSet.NOT_NULL;
  }

  private static String orderedPrefix(byte[] utf8) {
    String text = new String(utf8, 0, Math.min(utf8.length, MAX_BYTES), UTF_8);
    int end = CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_VALUE).indexIn(text);
    return end < 0 ? text : text.substring(0, end);
  }

  private static ValueSet words(Vector vector, long[] values, int scale) {
    byte[] nulls = vector.nulls();
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    boolean hasNull = false;
    for (int i = 0, count = vector.size(); i < count; i++) {
      if (nulls[i] == 0) {
        least = Math.min(least, values[i]);
        greatest = Math.max(greatest, values[i]);
      } else {
        hasNull = true;
      }
    }
    return least > greatest
        ? ValueSet.NULL
        : ValueSet.between(BigDecimal.valueOf(least, scale), BigDecimal.valueOf(greatest, scale))
            .orNull(hasNull);
  }

  private static ValueSet doubles(Column column, int count) {
    LongVector vector = new LongVector(Column::readDoubles);
    vector.read(column, Batch.ALL, count);
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      if (vector.nulls()[i] == 0) {
        double value = Double.longBitsToDouble(vector.values()[i]);
        least = value < least ? value : least;
        // NaN is the greatest, as it is for a set of values.
        greatest = Math.max(greatest, value);
      }
    }
    return ValueSet.between(least, greatest).orNull(vector.hasNulls());
  }

  private static ValueSet bytes(Column column, int count) {
    BytesVector vector = new BytesVector();
    vector.read(column, Batch.ALL, count);
    int least = -1;
    int greatest = -1;
    for (int i = 0; i < count; i++) {
      if (vector.nulls()[i] != 0) {
        continue;
      }
      if (least < 0 || compare(vector, i, least) < 0) {
        least = i;
      }
      if (greatest < 0 || compare(vector, i, greatest) > 0) {
        greatest = i;
      }
    }
    if (least < 0) {
      return ValueSet.NULL;
    }
    byte[] from = Arrays.copyOfRange(vector.data(), vector.starts()[least], vector.ends()[least]);
    byte[] to =
        Arrays.copyOfRange(vector.data(), vector.starts()[greatest], vector.ends()[greatest]);
    return (column.type() == ValueType.TEXT ? ofText(from, to, true) : ofBinary(from, to, true))
        .orNull(vector.hasNulls());
  }

  private static int compare(BytesVector vector, int a, int b) {
    byte[] data = vector.data();
    int[] starts = vector.starts();
    int[] ends = vector.ends();
    return Arrays.compareUnsigned(data, starts[a], ends[a], data, starts[b], ends[b]);
  }
}
