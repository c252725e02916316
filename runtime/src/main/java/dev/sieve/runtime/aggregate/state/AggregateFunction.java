package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function of some columns. It is immutable, and serves groupings and windows alike.
 * FILTER, DISTINCT and WITHIN GROUP are applied before it sees a row.
 */
public sealed interface AggregateFunction {
  /** Whether DISTINCT cannot change its result. */
  default boolean ignoresDuplicates() {
    return false;
  }

  /** An empty state that rows can also leave, or null if the function has none. */
  default @Nullable MovingState newMovingState() {
    return null;
  }

  /**
   * A function whose state is small, and can be merged with another in any order. Threads share its
   * work, its states spill and roll up, and a moving frame costs a few merges for each row.
   */
  non-sealed interface Mergeable extends AggregateFunction {
    /** Adds the accumulators that it needs, and returns how a batch of states gives its results. */
    Function<Batch, Column> prepare(Accumulators accumulators);

    /**
     * If there are any, the function sees each value of its one argument once, and finds what these
     * give for the rows with that value in the columns after the argument's.
     */
    default List<Mergeable> perValue() {
      return List.of();
    }
  }

  /** A function that must see all the rows of a group in their order, on one thread. */
  non-sealed interface Sequential extends AggregateFunction {
    Reducer open(Context context);

    /** Whether its state holds every row, so that rows may as well wait elsewhere. */
    default boolean keepsRows() {
      return false;
    }
  }
}
