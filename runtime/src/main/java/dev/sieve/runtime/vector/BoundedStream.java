package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/**
 * Cuts batches to {@link Batch#MAX_BYTES}. It reads no value while their columns know that they
 * fit.
 */
final class BoundedStream implements BatchStream {
  /** A cut aims this far below the bound, so that rows of uneven size seldom need another. */
  private static final int MARGIN = Batch.MAX_BYTES / 8;

  private final BatchStream input;
  private final boolean countsHostValues;
  private @Nullable Batch whole;
  private int position;
  private int lastCount;

  BoundedStream(BatchStream input, boolean countsHostValues) {
    this.input = input;
    this.countsHostValues = countsHostValues;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = whole == null ? input.next() : whole;
    if (batch == null) {
      return null;
    }
    // Measuring all that is left for each piece would take quadratic time.
    int count = position == 0 ? batch.size() : Math.min(batch.size() - position, 2 * lastCount);
    Batch piece = batch.slice(position, count);
    for (long bytes; count > 1 && (bytes = weigh(piece)) > Batch.MAX_BYTES; ) {
      count = (int) Math.max(1, (long) count * (Batch.MAX_BYTES - MARGIN) / bytes);
      piece = piece.slice(0, count);
    }
    lastCount = count;
    position = (position + count) % batch.size();
    whole = position == 0 ? null : batch;
    return piece;
  }

  private long weigh(Batch batch) {
    long bound = 0;
    for (Column column : batch.columns()) {
      bound += bound(column, batch);
    }
    for (int c = 0; c < batch.columns().length && bound > Batch.MAX_BYTES; c++) {
      long own = bound(batch.column(c), batch);
      bound += own == 0 ? 0 : batch.column(c).bytes(batch.rows(), batch.size()) - own;
    }
    return bound;
  }

  private long bound(Column column, Batch batch) {
    long each = column.maxBytes();
    return each == 0 || (!countsHostValues && column.isHeldByHost()) ? 0 : each * batch.size();
  }
}
