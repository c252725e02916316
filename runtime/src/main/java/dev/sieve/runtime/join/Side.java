package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** One input of a running join, opened only once it is read, and the rows kept from it. */
final class Side implements Resource {
  private final JoinInput input;
  private final boolean left;
  private final Context context;
  private final RowStore rows;
  private @Nullable Flow flow;
  private boolean ended;

  Side(JoinInput input, boolean left, Context context) {
    this.input = input;
    this.left = left;
    this.context = context;
    this.rows =
        new RowStore(
            input.used(), context.execution().memory().reserve(), context.settings().batchSize());
  }

  boolean isLeft() {
    return left;
  }

  boolean hasEnded() {
    return ended;
  }

  RowStore rows() {
    return rows;
  }

  /** Takes one batch, which does not come again unless it is added to {@link #rows}. */
  @Nullable Batch sample() {
    Batch batch = flow().sample();
    if (batch == null) {
      ended = true;
      flow().close();
    }
    return batch;
  }

  /** Keeps all the rows, and closes the input. */
  RowStore readAll() {
    if (!ended) {

      Flow rest = flow().resume(() -> null);
      for (Batch batch = rest.next(); batch != null; batch = rest.next()) {
        rows.add(batch);
      }
      ended = true;
      rest.close();
    }
    return rows;
  }

  /** The rows that were kept, which are then let go, and after them those not yet read. */
  Flow stream() {
    if (flow == null) {
      return flow();
    }
    BatchStream kept =
        rows.replay()
            .andThen(
                () -> {
                  rows.close();
                  return null;
                });
    return ended ? Flow.of(context, kept, rows) : flow.resume(kept);
  }

  @Override
  public void close() {
    try (rows) {
      if (flow != null) {
        flow.close();
      }
    }
  }

  private Flow flow() {
    if (flow == null) {
      flow = input.operator().open(context);
    }
    return flow;
  }
}
