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
    if (column instanceof Gathered gathered) {
      return new Gathered(gathered.base, after(gathered.gather));
    }
    return new Gathered(column, this);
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

  private int[] select(int[] rows, int count) {
    if (rows == Batch.ALL) {
      return index;
    }
    int[] selected = new int[count];
    for (int i = 0; i < count; i++) {
      selected[i] = index[rows[i]];
    }
    return selected;
  }

  private static final class Gathered extends Column {
    private final Column base;
    private final Gather gather;

    Gathered(Column base, Gather gather) {
      this.base = base;
      this.gather = gather;
    }

    @Override
    public @Nullable Object get(int row) {
      int source = gather.index[row];
      return source < 0 ? null : base.get(source);
    }

    @Override
    public void readLongs(int[] rows, int count, LongVector into) {
      if (gather.hasGaps) {
        super.readLongs(rows, count, into);
      } else {
        base.readLongs(gather.select(rows, count), count, into);
      }
    }

    @Override
    public void readDoubles(int[] rows, int count, LongVector into) {
      if (gather.hasGaps) {
        super.readDoubles(rows, count, into);
      } else {
        base.readDoubles(gather.select(rows, count), count, into);
      }
    }

    @Override
    public void readBytes(int[] rows, int count, BytesVector into) {
      if (gather.hasGaps) {
        super.readBytes(rows, count, into);
      } else {
        base.readBytes(gather.select(rows, count), count, into);
      }
    }

    @Override
    public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
      if (gather.hasGaps) {
        super.readObjects(rows, count, into, offset);
      } else {
        base.readObjects(gather.select(rows, count), count, into, offset);
      }
    }

    @Override
    public void readNulls(int[] rows, int count, byte[] into) {
      if (gather.hasGaps) {
        super.readNulls(rows, count, into);
      } else {
        base.readNulls(gather.select(rows, count), count, into);
      }
    }

    @Override
    public @Nullable Encoding encoding() {
      Encoding encoding = base.encoding();
      return encoding == null
          ? null
          : new Encoding(
              encoding.entries(), encoding.size(), new Gathered(encoding.indices(), gather));
    }

    @Override
    public ColumnStore newStore() {
      return base.newStore();
    }
  }
}
