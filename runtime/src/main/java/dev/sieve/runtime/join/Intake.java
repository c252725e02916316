package dev.sieve.runtime.join;

import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;

/**
 * Where the batches of a join's input go while the join does not yet know which input is smaller.
 */
interface Intake {
  /** The intake that keeps the rows. */
  static Intake of(RowStore rows) {
    return new Intake() {
      @Override
      public void add(Batch batch) {
        rows.add(batch);
      }

      @Override
      public long bytes() {
        return rows.bytes();
      }
    };
  }

  void add(Batch batch);

  /** The memory that the batches so far take. */
  long bytes();

  /** Whether more batches could not change the join's result. */
  default boolean isComplete() {
    return false;
  }
}
