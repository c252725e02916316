package dev.sieve.runtime.sort;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs, with one block of each in memory. No row to come can precede the least of the
 * blocks' last rows, so each step takes the rows up to that one from all blocks, and has {@link
 * RowOrder} sort them. Equal rows come in the order of their runs.
 */
final class RunMerge implements BatchStream, Resource {
  private final List<SortKey> keys;
  private final Execution execution;
  private final List<Cursor> cursors = new ArrayList<>();
  private final MemoryBudget.Reservation blocks;
  private final RowStore taken;
  private final int step;
  private BatchStream output = () -> null;

  /** {@code step} is the most rows in a batch. */
  RunMerge(
      List<SpillRun> runs, List<SortKey> keys, List<Integer> used, int step, Execution execution) {
    this.keys = keys;
    this.execution = execution;
    this.step = step;
    this.blocks = execution.memory().reserve();
    this.taken = new RowStore(used, blocks.part(), step);
    long bytes = 0;
    for (SpillRun run : runs) {
      cursors.add(new Cursor(run.read()));
      bytes += run.largestBlock();
    }
    blocks.overdraw(bytes);
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = output.next();
    if (batch == null) {
      output = nextStep();
      batch = output.next();
    }
    return batch;
  }

  @Override
  public void close() {
    cursors.clear();
    output = () -> null;
    taken.close();
    blocks.close();
  }

  private BatchStream nextStep() {
    execution.checkStop();
    taken.close();
    cursors.removeIf(cursor -> !cursor.load());
    if (cursors.isEmpty()) {
      return () -> null;
    }
    int least = 0;
    for (int c = 1; c < cursors.size(); c++) {
      least = cursors.get(c).compareLast(cursors.get(least).last) < 0 ? c : least;
    }
    @Nullable Object[] frontier = cursors.get(least).last;
    for (int c = 0; c < cursors.size(); c++) {
      cursors.get(c).takeUpTo(frontier, c <= least);
    }
    int[] rows = RowOrder.sort(taken.columns(), taken.size(), keys, execution).rows();
    return new SortedBatches(taken.columns(), rows, 0, rows.length, step, execution).bounded();
  }

  /** The rows of a run that have not been taken. */
  private final class Cursor {
    private final BatchStream rest;
    private final @Nullable Object[] last = new Object[keys.size()];
    private @Nullable Batch block;
    private int position;

    Cursor(BatchStream rest) {
      this.rest = rest;
    }

    /** Reads the next block if this one is used up. Returns false at the end of the run. */
    boolean load() {
      if (block == null || position == block.size()) {
        Batch next = rest.next();
        block = next;
        position = 0;
        for (int k = 0; next != null && k < last.length; k++) {
          last[k] = key(next, k, next.size() - 1);
        }
      }
      return block != null;
    }

    int compareLast(@Nullable Object[] other) {
      int sign = 0;
      for (int k = 0; sign == 0 && k < last.length; k++) {
        sign = keys.get(k).compare(last[k], other[k]);
      }
      return sign;
    }

    @SuppressWarnings("ReferenceEquality") // The frontier is one cursor's own array.
    void takeUpTo(@Nullable Object[] frontier, boolean inclusive) {
      Batch rows = requireNonNull(block);
      int low = frontier == last ? rows.size() : position;
      for (int high = rows.size(); low < high; ) {
        int middle = low == position ? low : (low + high) >>> 1;
        int sign = 0;
        for (int k = 0; sign == 0 && k < frontier.length; k++) {
          sign = keys.get(k).compare(key(rows, k, middle), frontier[k]);
        }
        if (sign < 0 || (sign == 0 && inclusive)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      if (low > position) {
        taken.overdraw(rows.slice(position, low - position));
        position = low;
      }
    }

    private @Nullable Object key(Batch rows, int k, int at) {
      return keys.get(k).key(rows.column(keys.get(k).column()).get(rows.rows()[at]));
    }
  }
}
