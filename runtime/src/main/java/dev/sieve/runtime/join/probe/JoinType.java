package dev.sieve.runtime.join.probe;

/** What a join returns. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /** The left rows that have a match. */
  SEMI,
  /** The left rows that have none. */
  ANTI,
  /** Each left row, and the three-valued OR of the condition over the right rows. */
  MARK;

  /** Whether the output is pairs of rows, rather than a verdict on each left row. */
  public boolean makesPairs() {
    return this != SEMI && this != ANTI && this != MARK;
  }

  /** Whether a row of this side appears in the output even without a match. */
  public boolean keepsUnmatched(boolean left) {
    return switch (this) {
      case INNER, SEMI -> false;
      case LEFT, ANTI, MARK -> left;
      case RIGHT -> !left;
      case FULL -> true;
    };
  }
}
