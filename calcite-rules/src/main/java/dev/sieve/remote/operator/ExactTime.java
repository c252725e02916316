package dev.sieve.remote.operator;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * Gives a remote time with all its digits, as the decimal of milliseconds that a plan carries. It
 * is written as its operand, and converted as it is read.
 */
public final class ExactTime extends SqlSpecialOperator {
  public static final ExactTime INSTANCE = new ExactTime();

  private ExactTime() {
    super("EXACT_TIME", SqlKind.OTHER);
  }
}
