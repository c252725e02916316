package dev.sieve.runtime.aggregate.frame;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import java.util.function.Consumer;

/** Reads a window's rows by their positions, which mostly ascend. */
final class RowCursor {
  /** Enough to make a slice cheap for each row, and few enough for a jump to waste little. */
  private static final int SLICE_ROWS = 256;

  private final FrameSource source;
  private final Context context;
  private final Consumer<Batch> onSlice;
  private Column[] columns = new Column[0];
  private long from;
  private int size;
  private long limit;
  private byte[] nulls = new byte[0];
  private boolean tested;

  RowCursor(FrameSource source, Context context, Consumer<Batch> onSlice) {
    this.source = source;
    this.context = context;
    this.onSlice = onSlice;
  }

  /** Forgets the last slice. From now on it reads ahead only up to a position. */
  void restart(long newLimit) {
    size = 0;
    limit = newLimit;
  }

  /** Returns the row of {@link #columns} that is at a position. */
  int moveTo(long position) {
    if (position < from || position >= from + size) {
      context.execution().checkStop();
      int wanted = Math.min(SLICE_ROWS, context.settings().batchSize());
      Batch slice = source.slice(position, (int) Math.max(1, Math.min(wanted, limit - position)));
      onSlice.accept(slice);
      columns = slice.columns();
      from = position;
      size = slice.size();
      tested = false;
    }
    return (int) (position - from);
  }

  Column[] columns() {
    return columns;
  }

  /** Whether one of some columns, which are the same in each call, is NULL in a row. */
  boolean hasNull(List<Integer> arguments, int row) {
    if (!tested) {
      tested = true;
      nulls = new byte[size];
      byte[] own = new byte[size];
      for (int column : arguments) {
        columns[column].readNulls(Batch.ALL, size, own);
        for (int i = 0; i < size; i++) {
          nulls[i] |= own[i];
        }
      }
    }
    return nulls[row] != 0;
  }
}
