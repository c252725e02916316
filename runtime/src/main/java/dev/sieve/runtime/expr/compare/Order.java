package dev.sieve.runtime.expr.compare;

/** How the values of a type compare. */
public enum Order {
  /** Signed integers, booleans, dates, times and intervals. */
  INTEGER,
  /** Unsigned integers, of up to 64 bits. */
  UNSIGNED,
  /** REAL and DOUBLE. The two zeros are equal, and no comparison with NaN is TRUE. */
  FLOAT,
  /** Exact numbers of any class and scale. */
  DECIMAL,
  /** Strings or binaries that are Java objects already. */
  NATURAL,
  /** Strings as UTF-8, in the order of {@link String#compareTo}. */
  UTF8,
  /** Binaries as bytes. */
  BYTES;

  Comparer comparer() {
    return switch (this) {
      case INTEGER -> LongComparer.signed();
      case UNSIGNED -> LongComparer.unsigned();
      case FLOAT -> LongComparer.floats();
      case DECIMAL -> new ObjectComparer(ObjectComparer::compareDecimals);
      case NATURAL -> new ObjectComparer(ObjectComparer::compareNaturally);
      case UTF8 -> new ByteComparer(true);
      case BYTES -> new ByteComparer(false);
    };
  }
}
