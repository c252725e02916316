package dev.sieve.runtime.spill;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** Rows on disk, in the order in which they were added. They may be read any number of times. */
@SuppressWarnings("ByteBufferBackingArray") // A block is always a whole array.
public final class SpillRun implements Resource {
  /** The runs of a file gather about this much in all before they write, if memory is plentiful. */
  private static final long BUFFER_BYTES = 2 << 20;

  /** Or one part in this many of the memory that is left. */
  private static final int BUFFER_SHARE = 8;

  /** A smaller write costs more in system calls than it saves in memory. */
  private static final long LEAST_BLOCK_BYTES = 4 << 10;

  private final SpillFile file;
  private final BlockFormat format;
  private final RowStore buffer;
  private final long blockBytes;
  private final int batchSize;
  private final List<Stored> blocks = new ArrayList<>();
  private long largestBlock;
  private long rows;
  private long bytes;
  private boolean closed;

  private record Stored(SpillFile.Block block, int rows) {}

  SpillRun(SpillFile file, SpilledColumns columns, MemoryBudget memory, int runs, int batchSize) {
    this.file = file;
    this.format = new BlockFormat(columns, file.closing(memory.reserve()));
    this.buffer = new RowStore(columns.used(), file.closing(memory.reserve()), batchSize);
    this.blockBytes =
        Math.max(
            LEAST_BLOCK_BYTES, Math.min(BUFFER_BYTES, memory.available() / BUFFER_SHARE) / runs);
    this.batchSize = batchSize;
  }

  /** Adds rows, which need not stay readable afterwards. Threads may take turns. */
  public synchronized void add(Batch batch) {
    if (batch.size() > batchSize - buffer.size()) {
      flush();
    }
    if (batch.size() > batchSize / 2 || batch.bytes() >= blockBytes) {
      flush();
      write(batch);
      return;
    }
    buffer.overdraw(batch);
    if (buffer.bytes() >= blockBytes) {
      flush();
    }
  }

  /**
   * Writes rows at once, ahead of any that {@link #add} has gathered. Threads may do so at the same
   * time.
   */
  public void write(Batch batch) {
    BatchStream pieces = BatchStream.of(batch).boundedForCopying();
    for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
      ByteBuffer encoded = format.encode(piece);
      SpillFile.Block block = file.write(encoded.array(), encoded.position());
      synchronized (this) {
        blocks.add(new Stored(block, piece.size()));
        largestBlock = Math.max(largestBlock, block.length());
        rows += piece.size();
        bytes += block.length();
      }
    }
  }

  /** Writes what has been gathered, and so frees its memory. */
  public synchronized void flush() {
    if (buffer.size() > 0) {
      write(buffer.slice(0, buffer.size()));
      buffer.close();
    }
  }

  public synchronized long rows() {
    return rows + buffer.size();
  }

  /** The bytes on disk, which are about what the rows take in a store. */
  public synchronized long bytes() {
    return bytes;
  }

  /** The rows so far. Each batch is bounded, is on the heap, and stays readable. */
  public synchronized BatchStream read() {
    flush();
    PrimitiveIterator.OfInt rest = IntStream.range(0, blocks.size()).iterator();
    return () -> rest.hasNext() ? block(rest.nextInt()) : null;
  }

  /** The number of batches that {@link #read} gives. */
  public synchronized int blocks() {
    flush();
    return blocks.size();
  }

  /** The rows in one of those batches. */
  public int rowsOf(int block) {
    return stored(block).rows;
  }

  /** Reads one of those batches. Threads may do so at the same time. */
  public Batch block(int index) {
    return format.decode(file.read(stored(index).block));
  }

  /** The bytes on disk of the largest of those batches. */
  public synchronized long largestBlock() {
    flush();
    return largestBlock;
  }

  private synchronized Stored stored(int index) {
    return blocks.get(index);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      buffer.close();
      blocks.clear();
      file.leave();
    }
  }
}
