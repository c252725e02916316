package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.RowBuffer;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.rows.RowInput;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One input of a running join, and what the join has kept of it. The input is opened only when it
 * is first read. Whatever has been kept can still be streamed.
 */
final class Side implements Resource {
  private final HashJoinOperator join;
  private final JoinInput input;
  private final boolean left;
  private KeptRows kept;
  private Context context;

  private Claim claim = Claim.TRY;
  private @Nullable Flow flow;

  /** A batch that has been read and not kept. It is readable for as long as no other is read. */
  private @Nullable Batch pending;

  /** An error in the data, which is raised only when the join gets to the row that has it. */
  private @Nullable RuntimeException failure;

  private boolean favoured;
  private boolean committed;
  private boolean ended;
  private boolean refused;

  Side(HashJoinOperator join, JoinInput input, boolean left, Context context) {
    this.join = join;
    this.input = input;
    this.left = left;
    this.context = context;
    this.kept = newKept();
  }

  boolean isLeft() {
    return left;
  }

  JoinInput input() {
    return input;
  }

  Claim claim() {
    return claim;
  }

  void setClaim(Claim newClaim) {
    claim = newClaim;
    refused = false;
  }

  KeptRows kept() {
    return kept;
  }

  /**
   * Whether no more rows will be kept, because the input has ended or failed, or they could not
   * change the result.
   */
  boolean isDone() {
    return ended;
  }

  boolean isRefused() {
    return refused;
  }

  boolean isOpen() {
    return flow != null;
  }

  @Nullable RuntimeException failure() {
    return failure;
  }

  /** Whether the input is known never to wait for a row. It opens a plain scan to find out. */
  boolean isAtHand() {
    InputTraits traits = input.traits();
    return traits.pace() == RowInput.Pace.AT_HAND
        || ended
        || ((flow != null || traits.plainScan()) && flow().isAtHand());
  }

  /** Says that the input will probably be read to its end, so that it may use all threads. */
  void favour() {
    favoured = true;
    if (flow == null) {
      context = context.unlimited();
    }
  }

  /** Whether the input has no row and no error. It reads a batch to find out. */
  boolean isEmpty() {
    if (kept.count() == 0 && pending == null && !ended) {
      pending = pull(false);
    }
    return kept.count() == 0 && pending == null && failure == null;
  }

  /** Reads one batch and keeps it, unless the memory is refused. */
  void step() {
    Batch batch = pending == null ? pull(true) : pending;
    pending = null;
    if (batch == null) {
      return;
    }
    if (!kept.add(batch, claim)) {
      pending = batch;
      refused = true;
      return;
    }

    if (kept.isComplete()) {
      end();
    } else if (kept.isBetterAsRows()) {
      restart(UnaryOperator.identity());
    }
  }

  /** Keeps the rest of the rows. Returns false if the memory is refused. */
  boolean readAll() {
    favour();
    while (!ended && !refused) {
      step();
    }
    return ended;
  }

  /**
   * Closes an input that can be read again. What has been kept stays, and comes first in {@link
   * #stream}.
   */
  void disconnect() {
    if (flow != null && !ended) {
      flow.close();
      flow = null;
      pending = null;
      committed = false;
    }
  }

  /** Closes an input that can be read again, and forgets its rows. */
  void abandon() {
    disconnect();
    flow = null;
    failure = null;
    committed = false;
    ended = false;
    kept.close();
    kept = newKept();
    refused = false;
  }

  /** Lets an input that can be read again cut its rows short, until the trial is ended. */
  TrialRead startTrial() {
    TrialRead trial = new TrialRead();
    context = trial.in(context);
    return trial;
  }

  /** Starts anew, keeping rows, from the {@link #stream} after a change to it. */
  void restart(UnaryOperator<Flow> change) {
    flow = resume(kept.drain()).holding(kept);
    kept = new KeptRows(join, input, false, context);
    failure = null;

    committed = false;
    ended = false;
    refused = false;
    flow = change.apply(flow);
  }

  /**
   * Reads the input to its end, in memory or on disk, and starts anew from there. That frees
   * whatever the input holds.
   */
  void buffer() {
    RowBuffer buffer =
        new RowBuffer(input.used(), context.execution(), context.execution().stats(join.nodeId()));
    restart(
        all -> {
          try (all) {
            all.readAhead();
            for (Batch batch = all.next(); batch != null; batch = all.next()) {
              buffer.add(batch);
            }
          } catch (Throwable e) {
            Resources.closeAfter(e, buffer);
            throw e;
          }
          return Flow.of(context, buffer.replay(), buffer);
        });
  }

  /** The rows that were kept, which are then let go, and after them those not yet read. */
  Flow stream() {
    if (flow != null || kept.count() > 0 || ended) {
      flow = resume(kept.drain());
    }
    return flow();
  }

  @Override
  public void close() {
    try {
      if (flow != null) {
        flow.close();
      }
    } finally {
      pending = null;
      kept.close();
    }
  }

  private Flow resume(BatchStream earlier) {
    Iterator<Batch> last = (pending == null ? List.<Batch>of() : List.of(pending)).iterator();
    pending = null;
    RuntimeException error = failure;
    BatchStream first =
        earlier.andThen(
            () -> {
              if (error != null) {
                throw error;
              }
              return last.hasNext() ? last.next() : null;
            });
    if (ended) {
      return new Flow(context, Source.atHand(first, () -> {}));
    }
    Flow rest = flow();
    return committed
        ? new Flow(context, Source.of(first.andThen(rest), rest, rest::readAhead))
        : rest.resume(first);
  }

  private @Nullable Batch pull(boolean ahead) {
    Batch batch = null;
    try {
      Flow from = flow();
      if (ahead) {
        from.readAhead();
      }
      if (ahead && favoured && !committed) {
        committed = true;
        from.resume(() -> null);
      }
      batch = committed ? from.next() : from.sample();
    } catch (RuntimeException e) {
      if (e instanceof SieveException own && !own.reason().isAboutData()) {
        throw e;
      }
      failure = e;
    }
    if (batch == null) {
      end();
    }
    return batch;
  }

  private void end() {
    ended = true;
    if (flow != null) {
      flow.close();
    }
  }

  private KeptRows newKept() {
    return new KeptRows(join, input, !left && join.needsOnlyKeys(), context);
  }

  private Flow flow() {
    if (flow == null) {
      flow = input.operator().open(context);
    }
    return flow;
  }
}
