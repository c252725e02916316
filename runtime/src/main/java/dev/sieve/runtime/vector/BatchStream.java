package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/** Batches, pulled by one thread at a time. */
@FunctionalInterface
public interface BatchStream {
  /** A stream of no batches. */
  BatchStream EMPTY = () -> null;

  /** The next batch, or null when the input has no more. */
  @Nullable Batch next();

  /** A stream of one batch. */
  static BatchStream of(Batch batch) {
    return new BatchStream() {
      private @Nullable Batch only = batch;

      @Override
      public @Nullable Batch next() {
        Batch next = only;
        only = null;
        return next;
      }
    };
  }

  /**
   * The same rows in {@linkplain Batch bounded} batches. Values that the host holds are left
   * unread, and count as nothing.
   */
  default BatchStream bounded() {
    return new BoundedStream(this, false);
  }

  /** Like {@link #bounded}, for a consumer that copies the values that the host holds too. */
  default BatchStream boundedForCopying() {
    return new BoundedStream(this, true);
  }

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
