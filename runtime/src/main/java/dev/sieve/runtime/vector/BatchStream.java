package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/** Batches, pulled by one thread at a time. */
@FunctionalInterface
public interface BatchStream {
  /** The next batch, or null when the input has no more. */
  @Nullable Batch next();

  /** The batches of this stream, and then those of another. */
  default BatchStream andThen(BatchStream second) {
    BatchStream first = this;
    return new BatchStream() {
      private boolean onFirst = true;

      @Override
      public @Nullable Batch next() {
        Batch batch = onFirst ? first.next() : null;
        onFirst = batch != null;
        return onFirst ? batch : second.next();
      }
    };
  }
}
