package dev.sieve.runtime.vector;

import java.util.Arrays;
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

  /** A column whose rows a {@link Gather} has rearranged. */
  private static final class GatheredColumn extends Column {
    final Column base;
    final Gather gather;

    GatheredColumn(Column base, Gather gather) {
      this.base = base;
      this.gather = gather;
    }

    @Override
    public @Nullable Object get(int row) {
      int source = gather.source(row);
      return source < 0 ? null : base.get(source);
    }

    @Override
    public void readLongs(int[] rows, int count, LongVector into) {
      int[] sources = gather.select(rows, count);
      if (sources != null) {
        base.readLongs(sources, count, into);
      }
      gather.markGaps(rows, count, into);
    }

    @Override
    public void readDoubles(int[] rows, int count, LongVector into) {
      int[] sources = gather.select(rows, count);
      if (sources != null) {
        base.readDoubles(sources, count, into);
      }
      gather.markGaps(rows, count, into);
    }

    @Override
    public void readDecimals(int[] rows, int count, DecimalVector into) {
      int[] sources = gather.select(rows, count);
      if (sources != null) {
        base.readDecimals(sources, count, into);
      }
      gather.markGaps(rows, count, into);
    }

    @Override
    public void readBytes(int[] rows, int count, BytesVector into) {
      int[] sources = gather.select(rows, count);
      if (sources == null) {
        super.readBytes(rows, count, into);
      } else {
        base.readBytes(sources, count, into);
        gather.markGaps(rows, count, into);
      }
    }

    @Override
    public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
      int[] sources = gather.hasGaps() ? null : gather.select(rows, count);
      if (sources == null) {
        super.readObjects(rows, count, into, offset);
      } else {
        base.readObjects(sources, count, into, offset);
      }
    }

    @Override
    public void readNulls(int[] rows, int count, byte[] into) {
      int[] sources = gather.select(rows, count);
      if (sources == null) {
        Arrays.fill(into, 0, count, (byte) 1);
      } else {
        base.readNulls(sources, count, into);
        gather.markGaps(rows, count, into);
      }
    }

    @Override
    public long maxBytes() {
      return base.maxBytes();
    }

    @Override
    public long bytes(int[] rows, int count) {
      int[] sources = gather.select(rows, count);
      return sources == null ? 0 : base.bytes(sources, count);
    }

    @Override
    public boolean isHeldByHost() {
      return base.isHeldByHost();
    }

    @Override
    public @Nullable Encoding encoding() {
      Encoding encoding = base.encoding();
      return encoding == null
          ? null
          : new Encoding(
              encoding.entries(), encoding.size(), new GatheredColumn(encoding.indices(), gather));
    }

    @Override
    public ValueType type() {
      return base.type();
    }
  }
}
