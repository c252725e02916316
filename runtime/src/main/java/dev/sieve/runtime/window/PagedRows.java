package dev.sieve.runtime.window;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a run on disk at any position, and keeps the blocks that were read last. */
final class PagedRows implements Resource {
  /** A window reads at the current row, at both ends of a frame, and across a block's border. */
  private static final int CACHED_BLOCKS = 6;

  private final SpillRun run;
  private final MemoryBudget.Reservation memory;

  /** The first position of each block, and last the number of rows. */
  private final int[] starts;

  private final Map<Integer, Batch> cache = new LinkedHashMap<>(2 * CACHED_BLOCKS, 1, true);

  /** The run has at least one row. */
  PagedRows(SpillRun run, MemoryBudget.Reservation memory) {
    this.run = run;
    this.memory = memory;
    this.starts = new int[run.blocks() + 1];
    for (int block = 0; block + 1 < starts.length; block++) {
      starts[block + 1] = starts[block] + run.rowsOf(block);
    }
    memory.overdraw(CACHED_BLOCKS * run.largestBlock());
  }

  /** The columns, whose rows are the positions. */
  Column[] columns() {
    Column[] first = block(0).columns();
    Column[] columns = first.clone();
    for (int c = 0; c < columns.length; c++) {
      if (first[c] != Column.NULL) {
        columns[c] = new PagedColumn(c, first[c].type());
      }
    }
    return columns;
  }

  /** The position after the block that has this one. */
  int blockEnd(int position) {
    return starts[blockOf(position) + 1];
  }

  @Override
  public synchronized void close() {
    cache.clear();
    memory.close();
  }

  private int blockOf(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found < 0 ? -found - 2 : found;
  }

  private synchronized Batch block(int index) {
    Batch batch = cache.get(index);
    if (batch == null) {
      if (cache.size() == CACHED_BLOCKS) {
        cache.remove(cache.keySet().iterator().next());
      }
      batch = run.block(index);
      cache.put(index, batch);
    }
    return batch;
  }

  /** Takes some rows of one block's column. */
  @FunctionalInterface
  private interface PieceVisitor {
    void visit(Column column, int[] rows, int count);
  }

  private final class PagedColumn extends Column {
    private final int column;
    private final ValueType type;

    PagedColumn(int column, ValueType type) {
      this.column = column;
      this.type = type;
    }

    @Override
    public @Nullable Object get(int row) {
      int block = blockOf(row);
      return block(block).column(column).get(row - starts[block]);
    }

    @Override
    public void readLongs(int[] rows, int count, LongVector into) {
      read(rows, count, (from, some, n) -> from.readLongs(some, n, into));
    }

    @Override
    public void readDoubles(int[] rows, int count, LongVector into) {
      read(rows, count, (from, some, n) -> from.readDoubles(some, n, into));
    }

    @Override
    public void readDecimals(int[] rows, int count, DecimalVector into) {
      read(rows, count, (from, some, n) -> from.readDecimals(some, n, into));
    }

    @Override
    public void readBytes(int[] rows, int count, BytesVector into) {
      read(rows, count, (from, some, n) -> from.readBytes(some, n, into));
    }

    @Override
    public void readNulls(int[] rows, int count, byte[] into) {
      int[] done = {0};
      forEachPiece(
          rows,
          count,
          (from, some, n) -> {
            byte[] flags = new byte[n];
            from.readNulls(some, n, flags);
            System.arraycopy(flags, 0, into, done[0], n);
            done[0] += n;
          });
    }

    @Override
    public long maxBytes() {
      return super.maxBytes() == 0 ? 0 : run.largestBlock();
    }

    @Override
    public long bytes(int[] rows, int count) {
      long[] bytes = {0};
      forEachPiece(rows, count, (from, some, n) -> bytes[0] += from.bytes(some, n));
      return bytes[0];
    }

    @Override
    public ValueType type() {
      return type;
    }

    /** Shows all the rows at once: in their block, or in a copy if they lie in several. */
    private void read(int[] rows, int count, PieceVisitor reader) {
      ColumnStore copy = ColumnStore.of(type);
      forEachPiece(
          rows,
          count,
          (from, some, n) -> {
            if (n == count) {
              reader.visit(from, some, n);
            } else {
              copy.append(from, some, n);
            }
          });
      if (copy.size() > 0) {
        reader.visit(copy, Batch.ALL, count);
      }
    }

    private void forEachPiece(int[] rows, int count, PieceVisitor visitor) {
      int[] local = new int[count];
      for (int i = 0; i < count; ) {
        int block = blockOf(rows[i]);
        int start = starts[block];
        int end = starts[block + 1];
        int n = 0;
        for (; i < count && rows[i] >= start && rows[i] < end; i++) {
          local[n++] = rows[i] - start;
        }
        visitor.visit(block(block).column(column), local, n);
      }
    }
  }
}
