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

  boolean hasBitmap() {
    return bitmap != null;
  }

  /** Copies the positions whose key is NULL or may be in the build, and returns their number. */
  int apply(LongKeys keys, int[] positions, int count, int[] out) {
    long[] values = keys.values();
    byte[] nulls = keys.nulls();
    long[] bits = bitmap;
    KeyRange keyRange = range;
    int kept = 0;
    if (bits == null) {
      for (int j = 0; j < count; j++) {
        int i = positions[j];
        out[kept] = i;
        kept += ((int) keyRange.mask(values[i] - keyRange.min()) | nulls[i]) & 1;
      }
      return kept;
    }
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      long offset = values[i] - keyRange.min();
      long inRange = keyRange.mask(offset);
      out[kept] = i;
      kept += ((int) ((bits[(int) (offset & inRange) >>> 6] >>> offset) & inRange) | nulls[i]) & 1;
    }
    return kept;
  }
}
