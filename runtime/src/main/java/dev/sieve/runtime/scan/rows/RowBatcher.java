package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows of an enumerator into batches.
 *
 * <p>A batch ends early when rows come slowly, so a slow source delays neither its first rows nor a
 * request to stop.
 *
 * <p>An enumerator may overwrite one row object again and again, which its first two rows give
 * away. Arrays are then copied, and other rows go on in batches of one.
 */
final class RowBatcher implements BatchStream, Resource {
  static final int FIRST_BATCH = 16;
  static final int GROWTH = 4;

  /** The clock is read once per stride, which grows to this many rows while they come quickly. */
  private static final int LONGEST_STRIDE = 64;

  private static final long SLOW_NANOS = 2_000_000;

  private final Enumerator<?> rows;
  private final RowLayout layout;
  private final Context context;

  /** How many rows are read one to a batch. */
  private long singly;

  private int target;
  private int stride = 1;
  private long read;
  private @Nullable Object first;
  private boolean copiesRows;
  private boolean closed;

  RowBatcher(Enumerator<?> rows, RowLayout layout, Context context, long singly) {
    this.rows = rows;
    this.layout = layout;
    this.context = context;
    this.singly = layout instanceof RowLayout.ObjectRows ? Math.max(2, singly) : singly;
    this.target = Math.min(FIRST_BATCH, context.settings().batchSize());
    this.copiesRows = layout instanceof RowLayout.ArrayRows;
  }

  @Override
  public @Nullable Batch next() {
    if (closed) {
      return null;
    }
    @Nullable Object[] buffer = new Object[read < singly ? 1 : target];
    int count = read < singly ? fill(buffer, 0, 1) : fillWhileQuick(buffer);
    return count == 0 ? null : new Batch(layout.columns(buffer, context), count);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      rows.close();
    }
  }

  private int fillWhileQuick(@Nullable Object[] buffer) {
    long start = System.nanoTime();
    int count = 0;
    while (count < buffer.length) {
      count = fill(buffer, count, Math.min(buffer.length, count + stride));
      if (closed) {
        return count;
      }
      if (System.nanoTime() - start > SLOW_NANOS) {
        stride = Math.max(1, Math.min(stride, count / GROWTH));
        return count;
      }
      stride = Math.min(LONGEST_STRIDE, stride * GROWTH);
    }
    target = Math.min(context.settings().batchSize(), target * GROWTH);
    return count;
  }

  private int fill(@Nullable Object[] buffer, int from, int to) {
    int count =
        read < 2 || copiesRows ? pullWarily(buffer, from, to) : pull(rows, buffer, from, to);
    read += count - from;
    if (count < to) {
      close();
    }
    return count;
  }

  private static int pull(Enumerator<?> rows, @Nullable Object[] buffer, int from, int to) {
    int count = from;
    for (; count < to && rows.moveNext(); count++) {
      buffer[count] = rows.current();
    }
    return count;
  }

  private int pullWarily(@Nullable Object[] buffer, int from, int to) {
    int count = from;
    for (; count < to && rows.moveNext(); count++) {
      Object row = rows.current();
      if (read + count - from < 2) {
        watchForReuse(row, read + count == from);
      }
      buffer[count] = copiesRows && row instanceof Object[] fields ? fields.clone() : row;
    }
    return count;
  }

  private void watchForReuse(@Nullable Object row, boolean isFirst) {
    if (!isFirst && row != first) {
      copiesRows = false;
    } else if (!isFirst && layout instanceof RowLayout.ObjectRows) {
      singly = Long.MAX_VALUE;
    }
    first = isFirst ? row : null;
  }
}
