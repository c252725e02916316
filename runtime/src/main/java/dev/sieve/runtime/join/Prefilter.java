package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.vector.LongVector;
import org.jspecify.annotations.Nullable;

/**
 * Tells, without a hash lookup, most or all of the integers that are not keys of a build. It is the
 * build's key range, with an exact bitmap if the range is short. Probes share it.
 */
final class Prefilter {
  /** A bitmap this short is cheap to make, however few its keys. */
  private static final int SHORT_SPAN = 1 << 18;

  /** At this many values to a key, a bitmap is as large as the hash table. */
  private static final int MAX_SPAN_PER_KEY = 128;

  private final KeyRange range;

  /** Null if there is only the range, or the memory was wanted for something else. */
  private volatile @Nullable KeyBitmap bitmap;

  private boolean atScan;

  Prefilter(KeyRange range) {
    this.range = range;
  }

  /**
   * Adds the bitmap, if it is worth its size and the budget allows. Returns its memory, or null.
   */
  @Nullable Resource addBitmap(LongTableBuilder keys, MemoryBudget budget) {
    long bytes = KeyBitmap.bytes(range);
    if (range.span() > Math.max(SHORT_SPAN, (long) MAX_SPAN_PER_KEY * keys.size())
        || !budget.fits(bytes)) {
      return null;
    }
    KeyBitmap bits = new KeyBitmap(range);
    keys.addTo(bits);
    bitmap = bits;
    return budget.reserveOptional(bytes, () -> bitmap = null);
  }

  /** Uses the bitmap that a direct table has already, if the range alone would say less. */
  void shareBitmap(DirectTable table) {
    if (range.span() > table.size()) {
      bitmap = table.bitmap();
    }
  }

  @Nullable KeyBitmap bitmap() {
    return bitmap;
  }

  /** Whether the scan beneath the probe applies it, in place of the lookups. */
  boolean isAtScan() {
    return atScan;
  }

  void markAtScan() {
    atScan = true;
  }

  /** Writes 1 for each key that may be in the build, and 0 for the rest. */
  void test(LongVector keys, boolean passNulls, byte[] passes) {
    long[] values = keys.values();
    KeyBitmap bits = bitmap;
    KeyRange keyRange = range;
    int count = keys.size();
    if (bits == null) {
      for (int i = 0; i < count; i++) {
        passes[i] = (byte) -keyRange.mask(values[i] - keyRange.min());
      }
    } else {
      bits.test(values, count, passes);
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
