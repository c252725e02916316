package dev.sieve.runtime.vector;

/** The Java class in which Calcite boxes an integer, a date or a time. */
public enum IntegerType {
  BYTE,
  SHORT,
  INT,
  LONG;

  public Object box(long value) {
    return switch (this) {
      case BYTE -> Byte.valueOf((byte) value);
      case SHORT -> Short.valueOf((short) value);
      case INT -> Integer.valueOf((int) value);
      case LONG -> Long.valueOf(value);
    };
  }
}
