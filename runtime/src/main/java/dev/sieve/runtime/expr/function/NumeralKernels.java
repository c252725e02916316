package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Function;

/** Kernels that read and write numerals. An exception takes as long as reading a hundred. */
public final class NumeralKernels {
  /** Any number of this many digits is a double, and so is the power of ten that divides it. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int INT_DIGITS = 9;
  private static final int LONG_DIGITS = 18;

  /** Stands for a string that is no plain numeral. It is neither a short integer nor a number. */
  private static final long UNREAD = 0x7FF8_0000_0000_0001L;

  /** What a numeral of each kind may hold besides digits and spaces, in any of Java's spellings. */
  private static final boolean[] IN_EXACT = allowing("+-.eE:");

  private static final boolean[] IN_DOUBLE = allowing("+-.eExXpPabcdfABCDF");

  private NumeralKernels() {}

  /**
   * CAST or SAFE_CAST to INTEGER, BIGINT or DOUBLE.
   *
   * @param calcite reads a string that is no plain numeral, or throws
   */
  public static Kernel parse(ValueType type, boolean safe, Function<String, Number> calcite) {
    boolean floating = type == ValueType.DOUBLE;
    int maxDigits = floating ? DOUBLE_DIGITS : type == ValueType.INT ? INT_DIGITS : LONG_DIGITS;
    return operands -> {
      BytesVector text = operands.bytes(0);
      long[] values = operands.results();
      byte[] nulls = text.nulls();
      for (int i = 0, count = operands.size(); i < count; i++) {
        values[i] = nulls[i] != 0 ? 0 : plain(text, i, maxDigits, floating);
        if (values[i] != UNREAD) {
          continue;
        } else if (safe && isHopeless(text, i, floating)) {
          text.setNull(i);
          continue;
        }
        try {
          Number value =
              calcite.apply(BytesVector.decode(text.data(), text.starts()[i], text.ends()[i]));
          values[i] =
              floating ? Double.doubleToRawLongBits(value.doubleValue()) : value.longValue();
        } catch (IllegalArgumentException e) {
          if (!safe) {
            throw e;
          }
          text.setNull(i);
        }
      }
      byte[] marks = text.hasNulls() ? nulls : null;
      return floating ? new DoubleColumn(type, values, marks) : new LongColumn(type, values, marks);
    };
  }

  /** Decimals as text without an exponent. */
  public static Kernel.Partial print() {
    return operands -> {
      DecimalVector numbers = operands.decimals(0);
      long[] values = numbers.unscaled();
      int count = operands.size();
      int scale = numbers.scale();
      int bits = IntegerKernels.magnitude(values, count);
      if (numbers.isWide() || scale < 0 || scale > LONG_DIGITS || bits >= Long.SIZE - 1) {
        return null;
      }
      // A digit holds over three bits. A sign and a point come on top.
      byte[] data = new byte[count * (Math.max(bits / 3, scale) + 3)];
      int[] starts = new int[count];
      int[] ends = new int[count];
      int at = data.length;
      for (int i = count - 1; i >= 0; i--) {
        ends[i] = at;
        at = print(values[i], scale, data, at);
        starts[i] = at;
      }
      return new PackedBytesColumn(ValueType.TEXT, data, starts, ends, operands.nulls());
    };
  }

  /** Writes a numeral that ends at an offset, and returns where it starts. */
  private static int print(long unscaled, int scale, byte[] into, int end) {
    int at = end;
    long rest = Math.abs(unscaled);
    for (int digits = 1; rest != 0 || digits <= scale + 1; digits++) {
      into[--at] = (byte) ('0' + rest % 10);
      rest /= 10;
      if (digits == scale) {
        into[--at] = '.';
      }
    }
    if (unscaled < 0) {
      into[--at] = '-';
    }
    return at;
  }

  /** TRUE for each string that cannot be an exact number or, if it has no digit, a date. */
  public static Kernel isHopeless(boolean number) {
    return operands -> {
      BytesVector text = operands.bytes(0);
      long[] truth = operands.results();
      for (int i = 0, count = operands.size(); i < count; i++) {
        truth[i] = (number ? isHopeless(text, i, false) : !mayHaveDigit(text, i)) ? 1 : 0;
      }
      return new LongColumn(ValueType.BOOLEAN, truth, operands.nulls());
    };
  }

  /** The word of a numeral with only a minus sign, digits and maybe a point. */
  private static long plain(BytesVector text, int i, int maxDigits, boolean floating) {
    byte[] data = text.data();
    int end = text.ends()[i];
    boolean negative = data[text.starts()[i]] == '-';
    int digits = 0;
    int point = -1;
    long value = 0;
    for (int at = text.starts()[i] + (negative ? 1 : 0); at < end; at++) {
      int digit = data[at] - '0';
      if (digit >= 0 && digit <= 9 && digits++ < maxDigits) {
        value = value * 10 + digit;
      } else if (floating && data[at] == '.' && point < 0) {
        point = digits;
      } else {
        return UNREAD;
      }
    }
    if (digits == 0) {
      return UNREAD;
    } else if (!floating) {
      return negative ? -value : value;
    }
    double number = value / (double) DecimalKernels.powerOfTen(point < 0 ? 0 : digits - point);
    return Double.doubleToRawLongBits(negative ? -number : number);
  }

  private static boolean isHopeless(BytesVector text, int i, boolean floating) {
    boolean[] allowed = floating ? IN_DOUBLE : IN_EXACT;
    boolean stray = false;
    for (int at = text.starts()[i], end = text.ends()[i]; at < end; at++) {
      byte next = text.data()[at];
      // Other scripts have digits too, and NaN and Infinity are doubles.
      if (next < 0 || (floating && (next == 'I' || (next == 'N' && text.data()[at + 1] == 'a')))) {
        return false;
      }
      stray |= !allowed[next];
    }
    return stray || !mayHaveDigit(text, i);
  }

  private static boolean mayHaveDigit(BytesVector text, int i) {
    for (int at = text.starts()[i], end = text.ends()[i]; at < end; at++) {
      if (text.data()[at] < 0 || Character.isDigit(text.data()[at])) {
        return true;
      }
    }
    return false;
  }

  private static boolean[] allowing(String characters) {
    boolean[] allowed = new boolean[128];
    for (int c = 0; c < allowed.length; c++) {
      allowed[c] = c <= ' ' || Character.isDigit(c) || characters.indexOf(c) >= 0;
    }
    return allowed;
  }
}
