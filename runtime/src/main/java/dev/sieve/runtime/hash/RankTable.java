package dev.sieve.runtime.hash;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * A table of integer keys that are all known, and not far apart: a bitmap, and the number of keys
 * before each of its words. A key's id is its rank. That takes a bit and a half for each value of
 * the range, so it stays in the cache where slots would not.
 */
final class RankTable implements IdTable {
  /** At this many values to a key it takes half the memory of a hash table. */
  private static final int MAX_SPAN_PER_ROW = 64;

  /** So short a range fits the first-level cache, however few its keys. */
  private static final int SHORT_SPAN = 1024;

  private static final long MAX_SPAN = 1L << 31;

  private final KeyRange range;
  private final KeyBitmap bitmap;
  private final int[] ranks;
  private final int size;

  /** The id of a null-safe NULL, which follows the others. */
  private final int nullId;

  /** What a first pass over the keys finds. */
  static final class Survey {
    private final long maxSpan;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private boolean ascending = true;
    private boolean hasNull;

    Survey(int rows) {
      this.maxSpan = Math.min(MAX_SPAN, Math.max(SHORT_SPAN, (long) MAX_SPAN_PER_ROW * rows));
    }

    /** Returns whether the keys so far suit a rank table. */
    boolean add(KeyBatch batch) {
      batch.packValues();
      long[] values = batch.values;
      int count = batch.valueCount;
      hasNull |= count < batch.liveCount;
      ascending &= count == batch.size && (min > max || values[0] > max) && ascends(values, count);
      long least = min;
      long greatest = max;
      for (int j = 0, step = ascending ? Math.max(1, count - 1) : 1; j < count; j += step) {
        least = Math.min(least, values[j]);
        greatest = Math.max(greatest, values[j]);
      }
      min = least;
      max = greatest;
      return min > max || Long.compareUnsigned(max - min, maxSpan) < 0;
    }

    /** Null if there is no key but NULL. */
    @Nullable KeyRange range() {
      return KeyRange.between(min, max);
    }

    /**
     * Whether every row has a greater key than the one before, so that its position is its rank.
     */
    boolean isAscending() {
      return ascending;
    }

    private static boolean ascends(long[] values, int count) {
      int j = 1;
      while (j < count && values[j] > values[j - 1]) {
        j++;
      }
      return j >= count;
    }
  }

  /** Creates the table of a survey's keys, whose bits are all set. */
  RankTable(Survey survey, KeyBitmap bitmap) {
    this.range = requireNonNull(survey.range());
    this.bitmap = bitmap;
    this.ranks = bitmap.ranks();
    int keys = ranks[ranks.length - 1];
    this.nullId = survey.hasNull ? keys : ABSENT;
    this.size = survey.hasNull ? keys + 1 : keys;
  }

  static long bytes(KeyRange range) {
    return KeyBitmap.bytes(range) * 3 / 2;
  }

  KeyBitmap bitmap() {
    return bitmap;
  }

  @Override
  public String strategy() {
    return DirectTable.STRATEGY;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    long[] keys = batch.longs().values();
    int count = batch.size;
    if (size == range.span() && nullId == ABSENT) {
      KeyRange all = range;
      for (int i = 0; i < count; i++) {
        long offset = keys[i] - all.min();
        ids[i] = (int) (offset | ~all.mask(offset));
      }
    } else {
      bitmap.rank(keys, count, ranks, ids);
    }
    batch.markDead(ids);
    byte[] nulls = batch.longs().nulls();
    for (int i = 0, n = batch.hasLiveNulls() ? count : 0; i < n; i++) {
      ids[i] = nulls[i] != 0 ? nullId : ids[i];
    }
  }
}
