package dev.sieve.runtime.window;

import com.google.common.primitives.Longs;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.sort.RowOrder;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the sorted rows of a window on disk. In memory it has a bit for each row for the borders of
 * partitions, and one for those of peers.
 */
final class SpilledOrder implements Resource {
  private static final int MAX_ROWS = Integer.MAX_VALUE - (1 << 16);

  private static final int BLOCKS_IN_MEMORY = 64;
  private static final int LEAST_BLOCK_BYTES = 1 << 10;

  private final WindowOperator window;
  private final Execution execution;
  private final Resources resources = new Resources();
  private final MemoryBudget.Reservation memory;
  private final SpillRun run;
  private final Borders partitions;
  private final Borders peers;
  private final long blockBytes;
  private int size;
  private int unwritten;

  SpilledOrder(WindowOperator window, Execution execution) {
    this.window = window;
    this.execution = execution;
    this.memory = execution.memory().reserve();
    this.run = execution.spill(1, window.columns(), execution.stats(window.nodeId())).get(0);
    this.blockBytes = Math.max(LEAST_BLOCK_BYTES, execution.memory().capacity() / BLOCKS_IN_MEMORY);
    this.partitions = new Borders(window.partitionOrder());
    this.peers = new Borders(window.orderKeys());
    resources.add(memory);
    resources.add(run);
  }

  /** Writes rows that come in the window's order. */
  void write(BatchStream sorted) {
    for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
      if (size > MAX_ROWS - batch.size()) {
        throw new SieveException(
            SieveException.Reason.OUT_OF_MEMORY,
            "A window cannot have more than " + MAX_ROWS + " rows");
      }
      RowOrder order =
          new RowOrder(Arrays.copyOf(batch.rows(), batch.size()), 0, batch.size(), execution);
      peers.add(batch, order, partitions.add(batch, order, size == 0));
      size += batch.size();
      memory.overdraw(((long) partitions.bits.size() + peers.bits.size()) / Byte.SIZE);
      append(batch);
    }
  }

  /** Writes blocks that are small enough for several to be kept. */
  private void append(Batch batch) {
    long bytesPerRow =
        1 + batch.bytes() / batch.size() + (long) Long.BYTES * window.columns().used().size();
    int blockRows =
        (int) Longs.constrainToRange(blockBytes / bytesPerRow, 1, Settings.MAX_BATCH_SIZE);
    for (int from = 0; from < batch.size(); from += blockRows) {
      int count = Math.min(blockRows, batch.size() - from);
      if (unwritten + count > blockRows) {
        run.flush();
        unwritten = 0;
      }
      run.add(batch.slice(from, count));
      unwritten += count;
    }
  }

  OrderedRows finish(Map<Integer, Column> constants) {
    PagedRows paged = new PagedRows(run, memory.part());
    resources.add(paged);
    BitSet peerBorders = window.orderKeys().isEmpty() ? partitions.bits : peers.bits;
    return new OrderedRows(
        size,
        window.width(),
        paged.columns(),
        null,
        constants,
        partitions.bits,
        peerBorders,
        paged::blockEnd);
  }

  @Override
  public void close() {
    resources.close();
  }

  /** The positions at which some keys, or those before them, change. */
  private final class Borders {
    private final List<SortKey> keys;
    private final BitSet bits = new BitSet();
    private final List<@Nullable Object> last = new ArrayList<>();

    Borders(List<SortKey> keys) {
      this.keys = keys;
    }

    /** Returns whether the first row starts a group, which it does if it is {@code new} already. */
    boolean add(Batch batch, RowOrder order, boolean isNew) {
      boolean first = isNew;
      for (int k = 0; !first && k < keys.size(); k++) {
        first = keys.get(k).compare(last.get(k), key(batch, k, 0)) != 0;
      }
      last.clear();
      for (int k = 0; k < keys.size(); k++) {
        last.add(key(batch, k, batch.size() - 1));
      }
      if (!keys.isEmpty()) {
        BitSet starts = order.by(batch.columns(), keys).starts();
        for (int at = first ? 0 : starts.nextSetBit(1);
            at < batch.size();
            at = starts.nextSetBit(at + 1)) {
          bits.set(size + at);
        }
      }
      return first;
    }

    private @Nullable Object key(Batch batch, int k, int position) {
      return keys.get(k).key(batch.column(keys.get(k).column()).get(batch.rows()[position]));
    }
  }
}
