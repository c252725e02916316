package dev.sieve.runtime.scan.parquet.page;

import static com.google.common.base.Preconditions.checkArgument;

import org.jspecify.annotations.Nullable;

/** The repetition or the definition levels of a page's entries. */
final class Levels {
  private static final int PIECE = 1024;

  /** Null if all entries have the {@link #max} level. */
  private final byte @Nullable [] levels;

  private final int max;

  private Levels(byte @Nullable [] levels, int max) {
    this.levels = levels;
    this.max = max;
  }

  static Levels ofRuns(PageBytes bytes, int max, int count, PageMemory memory) {
    Runs runs = max == 0 ? null : Runs.of(bytes, width(max), count, memory);
    if (runs == null || runs.repeats(max)) {
      return new Levels(null, max);
    }
    byte[] levels = memory.newBytes(count).data();
    long[] piece = new long[PIECE];
    for (int from = 0; from < count; from += PIECE) {
      int some = Math.min(PIECE, count - from);
      runs.read(from, some, piece);
      for (int i = 0; i < some; i++) {
        levels[from + i] = (byte) piece[i];
      }
    }
    return new Levels(levels, max);
  }

  static Levels ofBits(PageBytes bytes, int max, int count, PageMemory memory) {
    byte[] levels = memory.newBytes(count).data();
    RareEncodings.oldLevels(bytes, max, levels, count);
    return new Levels(levels, max);
  }

  static int width(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  int get(int entry) {
    return levels == null ? max : levels[entry];
  }

  /** How many of the first entries have this level. */
  int count(int level, int entries) {
    if (levels == null) {
      return level == max ? entries : 0;
    }
    int count = 0;
    int beyond = 0;
    for (int i = 0; i < entries; i++) {
      count += ((levels[i] ^ level) - 1) >>> 31;
      beyond |= max - levels[i];
    }
    checkArgument(beyond >= 0, "a level above %s", max);
    return count;
  }
}
