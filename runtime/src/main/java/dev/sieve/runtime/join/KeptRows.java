package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.hash.IndexedRows;
import dev.sieve.runtime.join.probe.KeyBuild;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Scheduler;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/**
 * What a join has kept of one input: its rows, or its distinct keys if those are all that the join
 * needs.
 */
final class KeptRows implements Resource {
  private final MemoryBudget.Reservation holder;
  private final RowStore rows;
  private final @Nullable KeyBuild keys;
  private final Settings settings;
  private final Scheduler scheduler;
  private long count;

  KeptRows(HashJoinOperator join, JoinInput input, boolean onlyKeys, Context context) {
    this.settings = context.settings();
    this.scheduler = context.execution().scheduler();
    this.holder = context.execution().memory().reserve();
    this.rows = new RowStore(input.used().used(), holder.part(), settings.batchSize());
    this.keys =
        onlyKeys ? new KeyBuild(join.keys(), join.type(), input.expectedRows(), context) : null;
  }

  RowStore rows() {
    return rows;
  }

  /** Null if the rows are kept. */
  @Nullable KeyBuild keys() {
    return keys;
  }

  /** That of which the rows' memory is a part. */
  MemoryBudget.Reservation holder() {
    return holder;
  }

  /** The rows that have been added. */
  long count() {
    return count;
  }

  long bytes() {
    return keys == null ? rows.bytes() : keys.table().bytes();
  }

  /** Adds a batch, or nothing if the memory is refused. */
  boolean add(Batch batch, Claim claim) {
    boolean added = true;
    if (keys != null) {
      added = keys.add(batch, claim);
    } else if (claim == Claim.TRY) {
      added = rows.tryAdd(batch);
    } else if (claim == Claim.NEED) {
      rows.add(batch);
    } else {
      rows.overdraw(batch);
    }
    count += added ? batch.size() : 0;
    return added;
  }

  /** Whether more rows could not change the join's result. */
  boolean isComplete() {
    return keys != null && keys.isComplete();
  }

  /**
   * Many keys that are mostly distinct take little more memory as rows, of which several threads
   * can build a table.
   */
  boolean isBetterAsRows() {
    if (keys == null || scheduler.parallelism() == 1) {
      return false;
    }
    int size = keys.table().size();
    return size >= IndexedRows.leastPartitioned(settings)
        && 2L * size > count
        && keys.table().isHashed();
  }

  /** Rows that mean to the join what those added do. After the last, their memory is freed. */
  BatchStream drain() {
    return (keys == null ? rows.replay() : keys.replay().bounded())
        .andThen(
            () -> {
              close();
              return null;
            });
  }

  @Override
  public void close() {
    rows.close();
    if (keys != null) {
      keys.close();
    }
  }
}
