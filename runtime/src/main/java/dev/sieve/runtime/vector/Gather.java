package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/**
 * Rearranges columns without reading them: row {@code i} of a gathered column is row {@code
 * index[i]} of the original, or NULL where that is negative.
 */
public final class Gather {
  private final int[] index;
  private final int size;
  private final boolean hasGaps;

  /** The last gather that this one was composed with, and the outcome. */
  private @Nullable Gather inner;

  private Gather composed = this;

  public Gather(int[] index, int size, boolean hasGaps) {
    this.index = index;
    this.size = size;
    this.hasGaps = hasGaps;
  }

  /** Gathers the consecutive rows {@code from..from + size}. */
  public static Gather range(int from, int size) {
    int[] index = new int[size];
    for (int i = 0; i < size; i++) {
      index[i] = from + i;
    }
    return new Gather(index, size, false);
  }

  /** Gathers the first {@code count} columns into {@code into}, from {@code offset} on. */
  public void apply(Column[] columns, int count, Column[] into, int offset) {
    for (int c = 0; c < count; c++) {
      into[offset + c] = apply(columns[c]);
    }
  }

  /** Gathers a column. Gathering a gathered column adds no level of indirection. */
  public Column apply(Column column) {
    if (column == Column.NULL) {
      return column;
    }
    if (column instanceof GatheredColumn gathered) {
      return new GatheredColumn(gathered.base, after(gathered.gather));
    }
    return new GatheredColumn(column, this);
  }

  /** A gathered column, taken apart. */
  public record View(Column base, Gather gather) {}

  /** Returns null if the column is not a gathered one. */
  public static @Nullable View viewOf(Column column) {
    return column instanceof GatheredColumn gathered
        ? new View(gathered.base, gathered.gather)
        : null;
  }

  private Gather after(Gather first) {
    if (first != inner) {
      int[] both = new int[size];
      for (int i = 0; i < size; i++) {
        both[i] = index[i] < 0 ? -1 : first.index[index[i]];
      }
      inner = first;
      composed = new Gather(both, size, hasGaps || first.hasGaps);
    }
    return composed;
  }

  public int source(int row) {
    return index[row];
  }

  boolean hasGaps() {
    return hasGaps;
  }

  /** The original rows of a selection. A gap repeats another row. Returns null if all are gaps. */
  int @Nullable [] select(int[] rows, int count) {
    if (rows == Batch.ALL && !hasGaps) {
      return index;
    }
    int[] selected = new int[count];
    int any = -1;
    for (int i = 0; i < count; i++) {
      selected[i] = index[rows[i]];
      any = Math.max(any, selected[i]);
    }
    for (int i = 0, n = hasGaps ? count : 0; i < n; i++) {
      selected[i] += (any - selected[i]) & (selected[i] >> 31);
    }
    return any < 0 ? null : selected;
  }

  void markGaps(int[] rows, int count, Vector into) {
    if (hasGaps) {
      markGaps(rows, count, into.writeNulls());
    }
  }

  void markGaps(int[] rows, int count, byte[] nulls) {
    for (int i = 0, n = hasGaps ? count : 0; i < n; i++) {
      nulls[i] = (byte) (nulls[i] | index[rows[i]] >>> 31);
    }
  }
}
