package dev.sieve.runtime.vector;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Stores references to values of any type. */
public final class ObjectStore extends ColumnStore {
  /** Sizing every value would cost a cache miss each, so one in this many stands for the rest. */
  private static final int SAMPLE_STEP = 16;

  private @Nullable Object[] values = new Object[0];
  private long valueBytes;

  @Override
  public @Nullable Object get(int row) {
    return values[row];
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    for (int i = 0; i < count; i++) {
      into.setInteger(i, values[rows[i]]);
    }
  }

  @Override
  public void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  public void write(int offset, Column from, int[] rows, int count) {
    // One bulk copy into an old array costs the collector less than a store per value.
    @Nullable Object[] read = new Object[count];
    from.readObjects(rows, count, read, 0);
    System.arraycopy(read, 0, values, offset, count);
    for (int i = 0; i < count; i += SAMPLE_STEP) {
      valueBytes += sizeOf(read[i]) * Math.min(SAMPLE_STEP, count - i);
    }
  }

  @Override
  public int slotBytes() {
    return Integer.BYTES;
  }

  @Override
  public long valueBytes() {
    return valueBytes;
  }

  /** An estimate of the heap that a value takes, with compressed references. */
  public static long sizeOf(@Nullable Object value) {
    if (value == null || value instanceof Boolean) {
      return 0;
    } else if (value instanceof Integer) {
      return 16;
    } else if (value instanceof String text) {
      return 44L + text.length();
    } else if (value instanceof BigDecimal) {
      return 40;
    } else if (value instanceof ByteString binary) {
      return 36L + binary.length();
    } else if (value instanceof Collection<?> items) {
      return 40 + items.stream().mapToLong(item -> 4 + sizeOf(item)).sum();
    } else if (value instanceof Map<?, ?> map) {
      return 32L * map.size() + sizeOf(map.keySet()) + sizeOf(map.values());
    } else if (value instanceof Object[] fields) {
      return sizeOf(Arrays.asList(fields));
    }
    return 24;
  }
}
