package dev.sieve.runtime.join.probe;

/** What a NULL in a join key matches. */
public enum NullMode {
  /** Nothing, as in {@code a = b}. */
  STRICT,
  /** Another NULL, as in {@code a IS NOT DISTINCT FROM b}. */
  NULL_SAFE,
  /** Anything, as in {@code (a = b) IS NOT FALSE}. In a mark join such a match is UNKNOWN. */
  NULL_AWARE
}
