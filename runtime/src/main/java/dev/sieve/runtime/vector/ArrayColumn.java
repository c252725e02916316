package dev.sieve.runtime.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A column of unboxed values in arrays, which no one changes. It handles NULLs, and its subclass
 * the values.
 */
abstract class ArrayColumn extends Column {
  private final byte @Nullable [] nulls;

  ArrayColumn(byte @Nullable [] nulls) {
    this.nulls = nulls;
  }

  /** The value of a row that is not NULL. */
  abstract Object value(int row);

  @Override
  public final @Nullable Object get(int row) {
    return nulls != null && nulls[row] != 0 ? null : value(row);
  }

  @Override
  public final void readNulls(int[] rows, int count, byte[] into) {
    byte[] flags = nulls;
    if (flags == null) {
      Arrays.fill(into, 0, count, (byte) 0);
    } else if (rows == Batch.ALL) {
      System.arraycopy(flags, 0, into, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        into[i] = flags[rows[i]];
      }
    }
  }

  final void markNulls(int[] rows, int count, Vector into) {
    if (nulls != null) {
      readNulls(rows, count, into.writeNulls());
    }
  }

  static void gather(long[] from, int[] rows, int count, long[] into) {
    if (rows == Batch.ALL) {
      System.arraycopy(from, 0, into, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        into[i] = from[rows[i]];
      }
    }
  }
}
