package dev.sieve.runtime.range;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ASOF join of two sorted inputs. It indexes a batch of right rows at a time, after the last
 * match of the batch before, and searches that for the left rows up to its end.
 */
final class AsofMerge implements BatchStream, Resource {
  private final AsofJoinOperator join;
  private final BatchStream rightRows;
  private final BatchStream leftRows;
  private final Context context;
  private final Resources held = new Resources();
  private final RowStore chunk;
  private Stage.@Nullable Step probe;
  private boolean lastChunk;

  /** The left rows that come after the chunk's. */
  private @Nullable Batch waiting;

  AsofMerge(AsofJoinOperator join, BatchStream rightRows, BatchStream leftRows, Context context) {
    this.join = join;
    this.rightRows = rightRows;
    this.leftRows = leftRows;
    this.context = context;
    this.chunk =
        new RowStore(
            join.right().used().used(),
            context.execution().memory().reserve(),
            context.settings().batchSize());
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = waiting == null ? leftRows.next() : waiting;
      if (batch == null) {
        return null;
      }
      Stage.Step step = probe;
      while (step == null || (!lastChunk && isBeyondChunk(batch, 0))) {
        step = nextChunk();
      }
      int count = lastChunk ? batch.size() : 1;
      for (int high = batch.size(); count < high; ) {
        int middle = (count + high) >>> 1;
        if (isBeyondChunk(batch, middle)) {
          high = middle;
        } else {
          count = middle + 1;
        }
      }
      waiting = count == batch.size() ? null : batch.slice(count, batch.size() - count);
      Batch joined = step.apply(batch.slice(0, count));
      if (joined != null) {
        return joined;
      }
    }
  }

  @Override
  public void close() {
    chunk.close();
    held.close();
  }

  private Stage.Step nextChunk() {
    Batch carried = null;
    if (chunk.size() > 0) {
      int last = chunk.size() - 1;
      int first = last;
      while (first > 0 && compare(chunk.columns(), first - 1, join.right().order(), last) == 0) {
        first--;
      }
      carried = chunk.slice(first, 1);
    }
    close();
    if (carried != null) {
      chunk.overdraw(carried);
    }
    Batch rows = rightRows.next();
    lastChunk = rows == null;
    if (rows != null) {
      chunk.overdraw(rows);
    }
    AsofIndex index = new AsofIndex(join, context);
    held.add(index);
    index.fill(chunk, Claim.OVERDRAW);
    Stage.Step step = index.newProbe();
    probe = step;
    return step;
  }

  private boolean isBeyondChunk(Batch left, int position) {
    return compare(left.columns(), left.rows()[position], join.left().order(), chunk.size() - 1)
        > 0;
  }

  /** Compares a row of either side with one of the chunk. */
  private int compare(Column[] columns, int row, List<SortKey> order, int chunkRow) {
    int sign = 0;
    for (int k = 0; sign == 0 && k < order.size(); k++) {
      SortKey key = order.get(k);
      Object other = chunk.columns()[join.right().order().get(k).column()].get(chunkRow);
      sign = key.compare(key.key(columns[key.column()].get(row)), key.key(other));
    }
    return sign;
  }
}
