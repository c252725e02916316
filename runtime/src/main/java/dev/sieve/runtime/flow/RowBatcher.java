package dev.sieve.runtime.flow;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.batch.Batch;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows of an enumerator into batches.
 *
 * <p>Batches start at one row and grow only while rows come quickly, so a slow source delays
 * neither its first rows nor a request to stop.
 */
final class RowBatcher implements BatchStream, Resource {
  private static final int GROWTH = 4;

  /** The clock is read once per this many rows. */
  private static final int STRIDE = 64;

  private static final long SLOW_NANOS = 2_000_000;

  private final Enumerator<?> rows;
  private final RowLayout layout;
  private final Context context;
  private final long singly;
  private int target = 1;
  private long read;
  private @Nullable Object first;
  private boolean reusesRows;
  private boolean closed;

  RowBatcher(Enumerator<?> rows, RowLayout layout, Context context, long singly) {
    this.rows = rows;
    this.layout = layout;
    this.context = context;
    this.singly = singly;
  }

  @Override
  public @Nullable Batch next() {
    if (closed) {
      return null;
    }
    @Nullable Object[] buffer = new Object[target];
    int count =
        read < 2 || read < singly || (reusesRows && !(layout instanceof RowLayout.ArrayRows))
            ? readOne(buffer)
            : readMany(buffer);
    read += count;
    return count == 0 ? null : new Batch(layout.columns(buffer, context), count);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      rows.close();
    }
  }

  /**
   * Reads a single row. An enumerator may overwrite one row object again and again, which its first
   * two rows give away. Arrays are then copied, and other rows go on in batches of one.
   */
  private int readOne(@Nullable Object[] buffer) {
    if (!rows.moveNext()) {
      close();
      return 0;
    }
    buffer[0] = rows.current();
    if (read == 0) {
      first = buffer[0];
    } else if (read == 1) {
      reusesRows = first == buffer[0] && !(layout instanceof RowLayout.ScalarRows);
      first = null;
    }
    return 1;
  }

  private int readMany(@Nullable Object[] buffer) {
    long start = System.nanoTime();
    int count = 0;
    while (count < buffer.length) {
      for (int end = Math.min(buffer.length, count + STRIDE); count < end; count++) {
        if (!rows.moveNext()) {
          close();
          return count;
        }
        Object row = rows.current();
        buffer[count] = reusesRows && row instanceof Object[] fields ? fields.clone() : row;
      }
      if (System.nanoTime() - start > SLOW_NANOS) {
        target = Math.max(1, count / GROWTH);
        return count;
      }
    }
    target = Math.min(context.settings().batchSize(), target * GROWTH);
    return count;
  }
}
