package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Runs a {@linkplain AggregateFunction.Sequential sequential function} on one thread. */
public interface Reducer {
  /** Reads the arguments of the rows that will be added next. */
  void read(Batch rows);

  /** The state of a group that has no rows yet. */
  State newState();

  /** Whether its states are mostly the arguments' own objects, which the host may hold anyway. */
  default boolean sharesValues() {
    return false;
  }

  /**
   * Throws unless the budget has room for an array. A state's growth is counted after each batch,
   * which is too late for an array that is larger than one.
   */
  static void checkRoom(long bytes, Context context) {
    if (bytes > Batch.MAX_BYTES) {
      try (MemoryBudget.Reservation memory = context.execution().memory().reserve()) {
        memory.overdraw(bytes);
      }
    }
  }

  /** What one group keeps. */
  interface State {
    /** About what a state takes on the heap before it has a row. */
    int EMPTY_BYTES = 64;

    /**
     * Adds the row at a position of the batch that was read last.
     *
     * @return the bytes by which the state has grown
     */
    long add(int position);

    /** The value for the rows so far. Rows that are added later do not change it. */
    @Nullable Object result();
  }
}
