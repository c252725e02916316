package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Batch;

/** Keeps, in the {@link GroupStates} of one table, what some functions need of the rows. */
public interface Accumulator {
  /**
   * Adds rows to the groups whose ids are at their positions.
   *
   * @param first the place in the input of row 0 of the batch. It decides ties, so that threads and
   *     spilling do not
   */
  void add(Batch rows, int[] ids, long first);

  /**
   * Has each group {@code into[i]} take in the state {@code from[i]} of the source, in the order of
   * {@code i}. The source has the same layout, and may be the accumulator's own states.
   */
  void merge(GroupStates source, int[] from, int[] into, int count);
}
