package dev.sieve.runtime.scalar.corrected;

import dev.sieve.runtime.SieveException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Conversions of numbers. */
public final class NumberFunctions {
  private NumberFunctions() {}

  /** A REAL or a DOUBLE that is about to become an exact number, which NaN cannot. */
  public static Number finite(Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      throw new SieveException(
          SieveException.Reason.NUMERIC_OVERFLOW,
          "Cannot convert " + number + " to an exact number");
    }
    return number;
  }

  /** As {@link #finite}, for a SAFE_CAST. */
  public static @Nullable Number finiteOrNull(Number number) {
    return Double.isFinite(number.doubleValue()) ? number : null;
  }

  /** A decimal's digits, without an exponent. */
  public static String plainText(BigDecimal number) {
    return number.toPlainString();
  }

  /** Any number, an unsigned one too, with the digits that it prints with. */
  public static BigDecimal exact(Number number) {
    return number instanceof BigDecimal decimal
        ? decimal
        : new BigDecimal(finite(number).toString());
  }
}
