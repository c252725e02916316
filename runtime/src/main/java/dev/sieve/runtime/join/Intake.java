package dev.sieve.runtime.join;

import dev.sieve.runtime.vector.Batch;

/**
 * Where the batches of a join's input go while the join does not yet know which input is smaller.
 */
interface Intake {
  void add(Batch batch);

  /** The memory that the batches so far take. */
  long bytes();

  /** Whether more batches could not change the join's result. */
  default boolean isComplete() {
    return false;
  }
}
