package dev.sieve.runtime.join;

/** The {@code span} consecutive integers from {@code min} on. */
record KeyRange(long min, long span) {
  /** The length of a bitmap of the range. */
  int words() {
    return (int) ((span + 63) >>> 6);
  }

  /** Writes, for each value, its bit in a bitmap of the range, or 0 if it is outside. */
  void test(long[] bitmap, long[] values, int count, byte[] found) {
    for (int i = 0; i < count; i++) {
      long offset = values[i] - min;
      long inRange = mask(offset);
      found[i] = (byte) ((bitmap[(int) (offset & inRange) >>> 6] >>> offset) & inRange & 1);
    }
  }

  /** Returns -1 if the key at this offset from {@link #min} is in the range, and 0 if not. */
  long mask(long offset) {
    return ((offset - span) & ~offset) >> 63;
  }
}
