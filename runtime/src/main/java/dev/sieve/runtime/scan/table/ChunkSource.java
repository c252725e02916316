package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import org.jspecify.annotations.Nullable;

/** Cuts chunks into morsels, and leaves out those that cannot hold a wanted row. */
public final class ChunkSource implements Source {
  /** Long enough to hide the hand-over between threads, and short enough to balance them. */
  private static final int MORSEL_ROWS = 1 << 15;

  /** Threads that shared a compressed chunk would wait for each other to decompress it. */
  private static final int COMPRESSED_MORSEL_ROWS = 120 << 10;

  /** A morsel's batches may wait for the consumer, and each keeps its pages on the heap. */
  private static final long COMPRESSED_MORSEL_BYTES = Runtime.getRuntime().maxMemory() / 128;

  private final Chunk.Cursor chunks;
  private final ScanRun run;
  private final boolean anyThread;

  private @Nullable Chunk chunk;
  private SharedResource memory = new SharedResource(() -> {});
  private long nextRow;
  private long rowsGiven;
  private boolean ended;

  public ChunkSource(Chunk.Cursor chunks, ScanRun run) {
    this(chunks, run, true);
  }

  /** {@code anyThread} says whether other threads than the caller's may ask for a chunk. */
  public ChunkSource(Chunk.Cursor chunks, ScanRun run, boolean anyThread) {
    this.anyThread = anyThread;
    this.chunks = chunks;
    this.run = run;
  }

  @Override
  public @Nullable Morsel next() {
    Chunk current = chunk == null ? nextChunk() : chunk;
    if (current == null) {
      return null;
    }
    long first = nextRow;
    nextRow += Math.min(current.rows() - first, morselRows(current));
    rowsGiven += nextRow - first;
    Morsel morsel = new ChunkRows(current, first, nextRow, run, memory.retain());
    if (nextRow == current.rows()) {
      leaveChunk();
    }
    return morsel;
  }

  @Override
  public boolean isColumnar() {
    return anyThread;
  }

  @Override
  public void close() {
    ended = true;
    try (chunks) {
      leaveChunk();
    }
  }

  private @Nullable Chunk nextChunk() {
    while (!ended) {
      Chunk next = chunks.next();
      if (next == null) {
        break;
      }
      chunk = next;
      memory = new SharedResource(next.memory());
      nextRow = 0;
      if (mayHoldWanted(next)) {
        return next;
      }
      run.stats().add(NodeStats.Counter.GROUPS_SKIPPED, 1);
      run.stats().add(NodeStats.Counter.ROWS_SKIPPED, next.rows());
      leaveChunk();
      run.execution().checkStop();
    }
    ended = true;
    return null;
  }

  private boolean mayHoldWanted(Chunk next) {
    if (next.file() != null) {
      for (ScanRun.Wanted wanted : run.wanted()) {
        if (!next.columns().get(wanted.column()).mayHold(wanted.values())) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Morsels start small and double. A join samples its inputs before it has a prefilter, which then
   * reaches only the morsels that have not begun.
   */
  private long morselRows(Chunk current) {
    long full =
        current.compressed()
            ? Math.min(
                COMPRESSED_MORSEL_ROWS,
                1 + COMPRESSED_MORSEL_BYTES / (current.bytes() / current.rows() + 1))
            : MORSEL_ROWS;
    return Math.min(full, Math.max(run.execution().settings().batchSize(), rowsGiven));
  }

  private void leaveChunk() {
    chunk = null;
    memory.close();
  }
}
