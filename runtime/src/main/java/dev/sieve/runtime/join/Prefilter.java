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
  private volatile @Nullable KeyBitmap bitmap;

  Prefilter(KeyRange range) {
    this.range = range;
  }

  /** Adds the bitmap, if the budget allows. Returns its memory, or null. */
  @Nullable Resource addBitmap(LongTableBuilder keys, MemoryBudget budget) {
    long bytes = KeyBitmap.bytes(range);
    if (!budget.fits(bytes)) {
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

  boolean hasBitmap() {
    return bitmap != null;
  }

  /**
   * Writes 1 for each key that may be in the build, and 0 for the rest.
   *
   * @return whether each value that passed is certain to be in the build
   */
  boolean test(LongKeys keys, boolean passNulls, byte[] passes) {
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
    return bits != null;
  }
}
