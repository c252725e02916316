package dev.sieve.runtime.set;

/** The {@code span} consecutive integers from {@code min} on. They may wrap around. */
public record KeyRange(long min, long span) {
  /** The least range around this one whose ends are multiples of 64. */
  public KeyRange inWholeWords() {
    long start = min & -Long.SIZE;
    return new KeyRange(start, (min - start + span + Long.SIZE - 1) & -Long.SIZE);
  }

  public boolean covers(KeyRange other) {
    long offset = other.min - min;
    return mask(offset) != 0 && other.span <= span - offset;
  }

  /** The part in common with a range that meets this one. */
  public KeyRange overlap(KeyRange other) {
    long offset = other.min - min;
    long start = Math.max(0, offset);
    return new KeyRange(min + start, Math.min(span, offset + other.span) - start);
  }

  /** Returns -1 if the key at this offset from {@link #min} is in the range, and 0 if not. */
  public long mask(long offset) {
    return ((offset - span) & ~offset) >> 63;
  }
}
