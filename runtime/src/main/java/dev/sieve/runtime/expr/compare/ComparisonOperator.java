package dev.sieve.runtime.expr.compare;

/** A comparison operator, as the outcomes for which it is TRUE. */
public enum ComparisonOperator {
  LESS(0b001),
  LESS_OR_EQUAL(0b011),
  EQUAL(0b010),
  GREATER_OR_EQUAL(0b110),
  GREATER(0b100);

  private final int accepted;

  ComparisonOperator(int accepted) {
    this.accepted = accepted;
  }

  /** The truth value for the outcome of a comparison, which is -1, 0 or 1. */
  byte truth(int sign) {
    return (byte) (accepted >> (sign + 1) & 1);
  }

  boolean holds(int outcome) {
    return truth(Integer.signum(outcome)) != 0;
  }
}
