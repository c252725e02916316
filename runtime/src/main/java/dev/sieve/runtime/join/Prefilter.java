package dev.sieve.runtime.join;

import dev.sieve.runtime.MemoryBudget;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.batch.LongKeys;
import org.jspecify.annotations.Nullable;

/**
 * Tells, without a hash lookup, most or all of the integers that are not keys of a build. It is the
 * build's key range, with an exact bitmap if the range is short. Probes share it.
 */
final class Prefilter {
  private final KeyRange range;

  /** Null if there is only the range, or the memory was wanted for something else. */
  private volatile long @Nullable [] bitmap;

  private @Nullable DirectTable direct;

  Prefilter(KeyRange range) {
    this.range = range;
  }

  /** Adds the bitmap, if the budget allows. Returns its memory, or null. */
  @Nullable Resource addBitmap(LongEntries keys, MemoryBudget budget) {
    int words = (int) ((range.span() + 63) >>> 6);
    long[] bits = new long[budget.fits((long) words * Long.BYTES) ? words : 0];
    if (bits.length == 0) {
      return null;
    }
    keys.forEach(
        (key, entry) -> bits[(int) ((key - range.min()) >>> 6)] |= 1L << (key - range.min()));
    bitmap = bits;
    return budget.reserveOptional((long) words * Long.BYTES, () -> bitmap = null);
  }

  /** Tests the keys in the table itself, which is as quick as a bitmap and as exact. */
  void useDirectTable(DirectTable table) {
    direct = table;
  }

  boolean hasBitmap() {
    return bitmap != null;
  }

  /** Writes 1 for each key that may be in the build, and 0 for the rest. */
  void test(LongKeys keys, boolean passNulls, byte[] passes) {
    long[] values = keys.values();
    long[] bits = bitmap;
    KeyRange keyRange = range;
    int count = keys.size();
    if (direct != null) {
      direct.contains(values, count, passes);
    } else if (bits == null) {
      for (int i = 0; i < count; i++) {
        passes[i] = (byte) -keyRange.mask(values[i] - keyRange.min());
      }
    } else {
      for (int i = 0; i < count; i++) {
        long offset = values[i] - keyRange.min();
        long inRange = keyRange.mask(offset);
        passes[i] = (byte) ((bits[(int) (offset & inRange) >>> 6] >>> offset) & inRange & 1);
      }
    }
    if (keys.hasNulls()) {
      byte[] nulls = keys.nulls();
      int ifNull = passNulls ? 1 : 0;
      for (int i = 0; i < count; i++) {
        passes[i] = (byte) ((passes[i] & ~nulls[i]) | (nulls[i] & ifNull));
      }
    }
  }
}
