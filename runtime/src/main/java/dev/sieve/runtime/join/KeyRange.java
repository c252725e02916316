package dev.sieve.runtime.join;

/** The {@code span} consecutive integers from {@code min} on. */
record KeyRange(long min, long span) {
  /** Returns -1 if the key at this offset from {@link #min} is in the range, and 0 if not. */
  long mask(long offset) {
    return ((offset - span) & ~offset) >> 63;
  }
}
