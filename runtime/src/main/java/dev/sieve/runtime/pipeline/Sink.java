package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.vector.Batch;
import java.util.List;

/**
 * The end of a pipeline, in an operator that needs all of its input: it takes batches on each
 * thread, combines the threads' parts, and finishes.
 *
 * @param <P> what one thread gathers
 * @param <R> the result
 */
public interface Sink<P extends Sink.Part, R> {
  /**
   * Starts a thread's part. It is called once if the input has one stream, and never by two threads
   * at once.
   */
  P newPart();

  /** Combines the parts, of which there is at least one, on the thread that drains the flow. */
  R finish(List<P> parts);

  /** What one thread gathers. It gets its share of the batches in their order. */
  interface Part {
    /**
     * Says that the next batches are those of a morsel. Morsels are numbered in the source's order,
     * so the number and a count of the rows since give each row its place in what one thread would
     * have read. Batches that come before any call are those of morsel 0.
     */
    default void startMorsel(long number) {}

    /** Takes a batch, which is readable only until this returns. */
    void add(Batch batch);

    /** Whether no later batches, in any part, could change the result. */
    default boolean isComplete() {
      return false;
    }
  }
}
