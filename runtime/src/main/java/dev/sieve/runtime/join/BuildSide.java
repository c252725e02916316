package dev.sieve.runtime.join;

/** The input that a plan expects a join to build. */
public enum BuildSide {
  LEFT,
  RIGHT,
  /** Whichever turns out to be smaller. */
  SMALLER
}
