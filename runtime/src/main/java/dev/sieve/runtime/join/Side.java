package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.batch.Batch;
import dev.sieve.runtime.flow.BatchStream;
import dev.sieve.runtime.flow.Context;
import dev.sieve.runtime.flow.Flow;
import org.jspecify.annotations.Nullable;

/** One input of a running join, opened only once it is read, and the rows kept from it. */
final class Side implements Resource {
  private final JoinInput input;
  private final boolean left;
  private final Context context;
  private final RowStore rows;
  private @Nullable Flow flow;
  private boolean ended;
  private long nanos;

  Side(JoinInput input, boolean left, Context context) {
    this.input = input;
    this.left = left;
    this.context = context;
    this.rows = new RowStore(input.used(), context);
  }

  boolean isLeft() {
    return left;
  }

  /** Whether every row is in {@link #rows}. */
  boolean hasEnded() {
    return ended;
  }

  RowStore rows() {
    return rows;
  }

  /** The time that sampling has taken. */
  long nanos() {
    return nanos;
  }

  /** Keeps one more batch. */
  void sample() {
    long start = System.nanoTime();
    Batch batch = flow().sample();
    nanos += System.nanoTime() - start;
    if (batch == null) {
      ended = true;
      flow().close();
    } else {
      rows.add(batch);
    }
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

  /** All the rows in order. Those that were kept come first, and are then let go. */
  Flow stream() {
    BatchStream kept =
        rows.replay()
            .andThen(
                () -> {
                  rows.close();
                  return null;
                });
    if (ended) {
      return Flow.of(context, kept, rows);
    }
    return rows.size() == 0 ? flow() : flow().resume(kept);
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
