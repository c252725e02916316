package dev.sieve.runtime.expr;

import dev.sieve.runtime.memory.OversizedBatch;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ScaledColumn;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts values that were computed for some rows each into one column of their own, in the form in
 * which they came. It belongs to one stream.
 */
public final class ColumnMerger {
  /** The value of position {@code i} goes to row {@code places.rows()[i]}. */
  private record Part(Values values, Batch places) {}

  private final ValueType type;
  private final List<Part> parts = new ArrayList<>();
  private final LongVector words;
  private final DecimalVector decimals = new DecimalVector();
  private final BytesVector bytes = new BytesVector();
  private byte @Nullable [] nulls;

  public ColumnMerger(ValueType type) {
    this.type = type;
    this.words = type.isFloatingPoint() ? new LongVector(Column::readDoubles) : new LongVector();
  }

  /** Forgets the parts so far. */
  public void clear() {
    parts.clear();
  }

  /** Adds the values of the rows that a batch selects. They replace those of earlier parts. */
  public void add(Values values, Batch places) {
    parts.add(new Part(values, places));
  }

  /**
   * Makes the column.
   *
   * @param restIsNull whether the rows that no part has are NULL, and not just never read
   */
  public Column merge(int extent, boolean restIsNull) {
    nulls = null;
    if (restIsNull) {
      nulls = new byte[extent];
      Arrays.fill(nulls, (byte) 1);
    }
    int boxed = 0;
    for (Part part : parts) {
      boxed += part.values.isBoxed() ? 1 : 0;
    }
    return switch (type) {
      case OBJECT -> mergeObjects(extent);
      case DECIMAL -> boxed > 0 ? mergeObjects(extent) : mergeDecimals(extent);
      case TEXT, BINARY -> boxed == parts.size() ? mergeObjects(extent) : mergeBytes(extent);
      default -> mergeWords(extent);
    };
  }

  private Column mergeWords(int extent) {
    long[] merged = new long[extent];
    for (Part part : parts) {
      read(part, words, extent);
      scatter(words.values(), part.places, merged);
    }
    return type.isFloatingPoint()
        ? new DoubleColumn(type, merged, nulls)
        : new LongColumn(type, merged, nulls);
  }

  private Column mergeDecimals(int extent) {
    long[] merged = new long[extent];
    Integer scale = null;
    for (Part part : parts) {
      read(part, decimals, extent);
      if (!isAllNull(decimals)) {
        if (decimals.isWide() || (scale != null && scale != decimals.scale())) {
          return mergeObjects(extent);
        }
        scale = decimals.scale();
        scatter(decimals.unscaled(), part.places, merged);
      }
    }
    return new ScaledColumn(merged, scale == null ? 0 : scale, nulls);
  }

  private Column mergeBytes(int extent) {
    int[] starts = new int[extent];
    int[] ends = new int[extent];
    byte[] data = new byte[0];
    int used = 0;
    long total = 0;
    for (Part part : parts) {
      read(part, bytes, extent);
      long before = total;
      for (int i = 0; i < bytes.size(); i++) {
        total += bytes.ends()[i] - bytes.starts()[i];
      }
      OversizedBatch.check(total, part.places.size());
      int[] rows = part.places.rows();
      // The values of a constant share their bytes, and those of a substring leave gaps.
      boolean whole = bytes.used() <= 2 * (total - before);
      int length = Math.toIntExact(whole ? bytes.used() : total - before);
      data = Arrays.copyOf(data, used + length + BytesVector.SLACK);
      if (whole) {
        System.arraycopy(bytes.data(), 0, data, used, length);
      }
      for (int i = 0, at = used; i < bytes.size(); i++) {
        int start = bytes.starts()[i];
        int own = bytes.ends()[i] - start;
        if (!whole) {
          System.arraycopy(bytes.data(), start, data, at, own);
        }
        starts[rows[i]] = whole ? used + start : at;
        ends[rows[i]] = starts[rows[i]] + own;
        at += own;
      }
      used += length;
    }
    return new PackedBytesColumn(type, data, starts, ends, nulls);
  }

  private Column mergeObjects(int extent) {
    @Nullable Object[] merged = new Object[extent];
    for (Part part : parts) {
      int count = part.places.size();
      int[] rows = part.places.rows();
      if (rows == Batch.ALL) {
        part.values.column().readObjects(part.values.rows(), count, merged, 0);
      } else {
        @Nullable Object[] objects = part.values.objects(count);
        for (int i = 0; i < count; i++) {
          merged[rows[i]] = objects[i];
        }
      }
    }
    return new ValueColumn(merged);
  }

  /** Reads a part, and notes its NULLs. */
  private void read(Part part, Vector into, int extent) {
    part.values.readInto(into, part.places.size());
    if (nulls == null && into.hasNulls()) {
      nulls = new byte[extent];
    }
    byte[] merged = nulls;
    if (merged != null && part.places.rows() == Batch.ALL) {
      System.arraycopy(into.nulls(), 0, merged, 0, into.size());
    } else if (merged != null) {
      byte[] flags = into.nulls();
      int[] rows = part.places.rows();
      for (int i = 0, count = into.size(); i < count; i++) {
        merged[rows[i]] = flags[i];
      }
    }
  }

  private static void scatter(long[] values, Batch places, long[] into) {
    int[] rows = places.rows();
    if (rows == Batch.ALL) {
      System.arraycopy(values, 0, into, 0, places.size());
    } else {
      for (int i = 0, count = places.size(); i < count; i++) {
        into[rows[i]] = values[i];
      }
    }
  }

  private static boolean isAllNull(Vector vector) {
    int i = 0;
    while (i < vector.size() && vector.nulls()[i] != 0) {
      i++;
    }
    return i == vector.size();
  }
}
