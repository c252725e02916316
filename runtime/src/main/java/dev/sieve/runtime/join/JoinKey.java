package dev.sieve.runtime.join;

import dev.sieve.runtime.vector.KeyType;

/** A column of the left input that must equal a column of the right. */
public record JoinKey(int left, int right, KeyType type, NullMode nulls) {
  /** The most null-aware keys in a join. Each one can double the number of its tables. */
  public static final int MAX_NULL_AWARE = 8;

  int column(boolean leftSide) {
    return leftSide ? left : right;
  }
}
