package dev.sieve.runtime.store;

import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A 64-bit word for each row, and which rows are NULL. */
final class WordPages {
  private long[][] words = new long[0][];

  /** Null until a row is NULL. */
  private byte @Nullable [][] nulls;

  private int size;

  int size() {
    return size;
  }

  long bytes(long rows) {
    return Pages.capacity(rows) * (Long.BYTES + (nulls == null ? 0 : 1));
  }

  /** Appends words, which are NULL where a vector is. */
  void append(long[] values, Vector vector) {
    int count = vector.size();
    words = Pages.grow(words, size, size + count, long[]::new);
    Pages.write(values, count, words, size);
    if (nulls != null || (vector.hasNulls() && anyNull(vector))) {
      byte[][] flags =
          Pages.grow(
              nulls == null ? new byte[0][] : nulls,
              nulls == null ? 0 : size,
              size + count,
              byte[]::new);
      Pages.write(vector.nulls(), count, flags, size);
      nulls = flags;
    }
    size += count;
  }

  long get(int row) {
    return words[row >>> Pages.SHIFT][row & Pages.MASK];
  }

  boolean isNull(int row) {
    return nulls != null && nulls[row >>> Pages.SHIFT][row & Pages.MASK] != 0;
  }

  /** Reads the selected words into an array, and their NULLs into the vector that owns it. */
  void read(int[] rows, int count, long[] into, Vector vector) {
    long[][] pages = words;
    if (size > Pages.ROWS) {
      for (int i = 0; i < count; i++) {
        into[i] = pages[rows[i] >>> Pages.SHIFT][rows[i] & Pages.MASK];
      }
    } else if (count > 0) {
      long[] page = pages[0];
      for (int i = 0; i < count; i++) {
        into[i] = page[rows[i]];
      }
    }
    markNulls(rows, count, vector);
  }

  void markNulls(int[] rows, int count, Vector vector) {
    if (nulls != null) {
      readNulls(rows, count, vector.writeNulls());
    }
  }

  void readNulls(int[] rows, int count, byte[] into) {
    byte[][] flags = nulls;
    if (flags == null) {
      Arrays.fill(into, 0, count, (byte) 0);
      return;
    }
    for (int i = 0; i < count; i++) {
      into[i] = flags[rows[i] >>> Pages.SHIFT][rows[i] & Pages.MASK];
    }
  }

  private static boolean anyNull(Vector vector) {
    byte[] flags = vector.nulls();
    int any = 0;
    for (int i = 0; i < vector.size(); i++) {
      any |= flags[i];
    }
    return any != 0;
  }
}
