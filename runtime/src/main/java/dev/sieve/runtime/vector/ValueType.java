package dev.sieve.runtime.vector;

import java.util.Arrays;
import org.apache.calcite.avatica.util.ByteString;

/** The form in which a column holds its values, named for the class in which Calcite boxes them. */
public enum ValueType {
  BOOLEAN,
  BYTE,
  SHORT,
  /** INTEGER, and dates, times and intervals of months. */
  INT,
  /** BIGINT, and timestamps and intervals of days. */
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  /** Strings, as UTF-8. */
  TEXT,
  BINARY,
  /** Values that are boxed already, of any SQL type. */
  OBJECT;

  /** Whether {@link Column#readDoubles} gives the values. */
  public boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Boxes an integer, or the raw bits of a {@code double}. */
  public Object box(long word) {
    return switch (this) {
      case BOOLEAN -> Boolean.valueOf(word != 0);
      case BYTE -> Byte.valueOf((byte) word);
      case SHORT -> Short.valueOf((short) word);
      case INT -> Integer.valueOf((int) word);
      case LONG -> Long.valueOf(word);
      case FLOAT -> Float.valueOf((float) Double.longBitsToDouble(word));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(word));
      case DECIMAL, TEXT, BINARY, OBJECT -> throw new IllegalStateException(this + " is no word");
    };
  }

  /** Boxes the result of a calculation. A decimal is its own box. */
  public Object boxNumber(Number value) {
    if (this == DECIMAL) {
      return value;
    }
    return box(
        isFloatingPoint() ? Double.doubleToRawLongBits(value.doubleValue()) : value.longValue());
  }

  /** Boxes a string or a binary that {@link BytesVector#encode} made. */
  public Object box(byte[] data, int start, int end) {
    return this == TEXT
        ? BytesVector.decode(data, start, end)
        : new ByteString(Arrays.copyOfRange(data, start, end));
  }
}
