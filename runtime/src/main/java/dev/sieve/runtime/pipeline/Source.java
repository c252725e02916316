package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** The start of a pipeline: consecutive morsels, each a run of batches for one thread. */
public interface Source extends Resource {
  /** The next morsel, or null from the end on. Callers take turns, but differ in thread. */
  @Nullable Morsel next();

  /** Whether morsels may be read at the same time, and dropping rows early saves reading them. */
  boolean isColumnar();

  /** Whether the source is known never to wait for a row. */
  default boolean isAtHand() {
    return isColumnar();
  }

  /** Lets a source that gives each row as soon as it has it gather whole batches from now on. */
  default void readAhead() {}

  /** The source as a loop, if it gives one row at a time. */
  default @Nullable RowLoop rowLoop() {
    return null;
  }

  /** Batches that stay readable until the morsel is closed, which is before its source is. */
  interface Morsel extends BatchStream, Resource {}

  /** A source of one morsel, whose batches need stay readable only until the next is pulled. */
  static Source of(BatchStream stream, Resource resource) {
    return of(stream, resource, () -> {});
  }

  /** The same, for a stream that can {@link #readAhead}. */
  static Source of(BatchStream stream, Resource resource, Runnable readAhead) {
    return of(stream, resource, readAhead, null);
  }

  /** The same, for a stream that may be giving one row at a time. */
  static Source of(
      BatchStream stream, Resource resource, Runnable readAhead, @Nullable RowLoop loop) {
    return new SingleMorsel(stream, resource, readAhead, false, loop);
  }

  /** The same, for a stream that never waits for a row. */
  static Source atHand(BatchStream stream, Resource resource) {
    return new SingleMorsel(stream, resource, () -> {}, true, null);
  }
}
