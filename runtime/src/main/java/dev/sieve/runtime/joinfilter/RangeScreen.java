package dev.sieve.runtime.joinfilter;

import com.google.common.primitives.Bytes;
import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The range of a build's integer keys, and an exact bitmap of them if there is one. NULL does not
 * pass.
 */
record RangeScreen(KeyRange range, @Nullable KeyBitmap bitmap) implements KeyScreen {
  /** A bitmap this short is cheap to make, however few its keys. */
  private static final int SHORT_SPAN = 1 << 18;

  /** At this many values to a key, clearing a bitmap takes about as long as building the table. */
  private static final int MAX_SPAN_PER_KEY = 2048;

  /** Whether a bitmap of so many keys is worth its size. */
  static boolean suitsBitmap(KeyRange range, int keys, PrefilterSettings settings) {
    return range.span()
        <= Math.min(settings.maxSpan(), Math.max(SHORT_SPAN, (long) MAX_SPAN_PER_KEY * keys));
  }

  /** Shows the values of an integer column that are not NULL, a run at a time. */
  static void forEachRun(KeyRows rows, Execution execution, ObjIntConsumer<long[]> consumer) {
    LongVector keys = new LongVector();
    rows.forEach(
        execution,
        (from, some, count) -> {
          keys.read(rows.columns()[0], some, count);
          long[] values = keys.values();
          int kept = keys.hasNulls() ? 0 : count;
          for (int i = kept; i < count; i++) {
            values[kept] = values[i];
            kept += 1 - keys.nulls()[i];
          }
          consumer.accept(values, kept);
          return true;
        });
  }

  /**
   * The range of an integer column, or null if it has no value or they lie too far apart to count.
   */
  static @Nullable KeyRange rangeOf(KeyRows rows, Execution execution) {
    long[] bounds = {Long.MAX_VALUE, Long.MIN_VALUE};
    forEachRun(
        rows,
        execution,
        (values, count) -> {
          for (int i = 0; i < count; i++) {
            bounds[0] = Math.min(bounds[0], values[i]);
            bounds[1] = Math.max(bounds[1], values[i]);
          }
        });
    return KeyRange.between(bounds[0], bounds[1]);
  }

  @Override
  public KeyScreen.Tester newTester() {
    return new KeyScreen.Tester() {
      private final LongVector keys = new LongVector();
      private byte[] nulls = new byte[0];

      @Override
      public void test(Column[] columns, int[] rows, int count, byte[] passes) {
        if (bitmap != null
            && bitmap.isPadded()
            && rows == Batch.ALL
            && columns[0].showIntegers(values -> bitmap.testMasked(values, count, passes))) {
          nulls = Bytes.ensureCapacity(nulls, count, 0);
          columns[0].readNulls(rows, count, nulls);
          dropNulls(nulls, count, passes);
          return;
        }
        keys.read(columns[0], rows, count);
        long[] values = keys.values();
        if (bitmap != null) {
          bitmap.test(values, count, passes);
        } else {
          for (int i = 0; i < count; i++) {
            passes[i] = (byte) -range.mask(values[i] - range.min());
          }
        }
        dropNulls(keys.nulls(), keys.hasNulls() ? count : 0, passes);
      }
    };
  }

  private static void dropNulls(byte[] nulls, int count, byte[] passes) {
    for (int i = 0; i < count; i++) {
      passes[i] = (byte) (passes[i] & ~nulls[i]);
    }
  }

  @Override
  public boolean mayHave(Object value) {
    if (!(value instanceof Integer || value instanceof Long)) {
      return true;
    }
    long key = ((Number) value).longValue();
    return bitmap == null ? range.mask(key - range.min()) != 0 : bitmap.contains(key);
  }
}
