package dev.sieve.runtime.join;

/** The input of which a join builds its table. */
public enum BuildSide {
  LEFT,
  RIGHT,
  /** Whichever turns out to be smaller, by reading both in turns. */
  SMALLER
}
