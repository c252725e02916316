package dev.sieve.runtime.scan.arrow;

import com.google.common.math.LongMath;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Cuts record batches into morsels, and morsels into batches. */
final class ChunkSource implements Source {
  /** Long enough to hide the hand-over between threads, and short enough to balance them. */
  private static final int MORSEL_ROWS = 1 << 15;

  /** Threads that shared a compressed record batch would wait for each other to decompress it. */
  private static final int COMPRESSED_MORSEL_ROWS = 120 << 10;

  /** Keys copy a batch's strings to the heap, so a batch of very long rows has fewer of them. */
  private static final long MAX_BATCH_BYTES = 16 << 20;

  private final Chunk.Cursor chunks;
  private final List<ScanColumn> columns;
  private final Column[] fillers;
  private final int batchSize;
  private final NodeStats stats;
  private @Nullable Shared current;
  private long nextRow;
  private long rowsGiven;
  private boolean ended;

  ChunkSource(
      Chunk.Cursor chunks,
      List<ScanColumn> columns,
      List<Column> fillers,
      int batchSize,
      NodeStats stats) {
    this.chunks = chunks;
    this.columns = columns;
    this.fillers = fillers.toArray(new Column[0]);
    this.batchSize = batchSize;
    this.stats = stats;
  }

  @Override
  public @Nullable Morsel next() {
    if (current == null) {
      Chunk chunk = ended ? null : chunks.next();
      if (chunk == null) {
        ended = true;
        return null;
      }
      current = new Shared(chunk);
      nextRow = 0;
    }
    Chunk chunk = current.chunk;
    long first = nextRow;
    nextRow += Math.min(chunk.rows() - first, morselRows(chunk));
    rowsGiven += nextRow - first;
    Morsel morsel = new Rows(current.retain(), first, nextRow);
    if (nextRow == chunk.rows()) {
      leaveChunk();
    }
    return morsel;
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public void close() {
    ended = true;
    try (chunks) {
      leaveChunk();
    }
  }

  /**
   * Morsels start small and double. A join samples its inputs before it has a prefilter, which then
   * reaches only the morsels that have not begun.
   */
  private long morselRows(Chunk chunk) {
    long full = chunk.compressed() ? COMPRESSED_MORSEL_ROWS : MORSEL_ROWS;
    return Math.min(full, Math.max(batchSize, rowsGiven));
  }

  private void leaveChunk() {
    Shared last = current;
    current = null;
    if (last != null) {
      last.release();
    }
  }

  /** A chunk that the source and its open morsels hold. The last of them frees it. */
  private static final class Shared {
    final Chunk chunk;
    private final AtomicInteger holders = new AtomicInteger(1);

    Shared(Chunk chunk) {
      this.chunk = chunk;
    }

    Shared retain() {
      holders.incrementAndGet();
      return this;
    }

    void release() {
      if (holders.decrementAndGet() == 0) {
        chunk.memory().close();
      }
    }
  }

  private final class Rows implements Morsel {
    private final Shared shared;
    private final long end;
    private final long step;
    private long row;
    private boolean closed;

    Rows(Shared shared, long first, long end) {
      this.shared = shared;
      this.row = first;
      this.end = end;
      long rowBytes = shared.chunk.bytes() / shared.chunk.rows() + 1;
      this.step = Math.min(batchSize, LongMath.divide(MAX_BATCH_BYTES, rowBytes, RoundingMode.UP));
    }

    @Override
    public @Nullable Batch next() {
      if (closed || row == end) {
        return null;
      }
      chunks.checkUnchanged();
      int count = (int) Math.min(step, end - row);
      Column[] sliced = fillers.clone();
      for (int i = 0; i < columns.size(); i++) {
        sliced[columns.get(i).position()] = shared.chunk.columns().get(i).slice(row, count);
      }
      row += count;
      stats.add(NodeStats.Counter.ROWS_IN, count);
      return new Batch(sliced, count);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        shared.release();
      }
    }
  }
}
