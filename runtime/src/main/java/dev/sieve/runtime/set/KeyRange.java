package dev.sieve.runtime.set;

import org.jspecify.annotations.Nullable;

/** The {@code span} consecutive integers from {@code min} on. They may wrap around. */
public record KeyRange(long min, long span) {
  /** The range with these ends, or null if it is empty or too long to count. */
  public static @Nullable KeyRange between(long min, long max) {
    long span = max - min + 1;
    return min <= max && span > 0 ? new KeyRange(min, span) : null;
  }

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
