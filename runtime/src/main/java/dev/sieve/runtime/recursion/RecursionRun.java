package dev.sieve.runtime.recursion;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link RecursionOperator}. At first the step is opened for each round, so that its
 * joins can build the few rows of the work table. If the rounds go on, and the step allows it, the
 * joins build their other inputs once, and all further rounds stream past them.
 */
final class RecursionRun implements BatchStream, Resource {
  /** Building a table takes about as long as filtering it this many times. */
  private static final int ROUNDS_BEFORE_STREAMING = 4;

  private final RecursionOperator operator;
  private final Context context;
  private final WorkTableOperator.Reader reader;
  private final @Nullable SeenRows seen;
  private RoundRows work;
  private RoundRows added;
  private @Nullable Flow round;
  private long steps = -1;
  private boolean streaming;
  private boolean readsAhead;

  RecursionRun(RecursionOperator operator, Context context) {
    NodeStats stats = context.execution().stats(operator.nodeId());
    this.operator = operator;
    this.context = context;
    this.reader = operator.workTable().reader(context.execution());
    this.seen = operator.keys() == null ? null : new SeenRows(operator.keys(), context);
    this.work = new RoundRows(operator.columns(), context.execution(), stats);
    this.added = new RoundRows(operator.columns(), context.execution(), stats);
  }

  @Override
  public @Nullable Batch next() {
    reader.run = this;
    while (round != null || startRound()) {
      Batch batch = round == null ? null : round.next();
      if (batch == null) {
        endRound();
        continue;
      }
      Batch fresh = seen == null ? batch : seen.addNew(batch);
      if (fresh != null) {
        added.add(fresh);
        return fresh;
      }
    }
    return null;
  }

  void readAhead() {
    readsAhead = true;
    if (round != null) {
      round.readAhead();
    }
  }

  /** The last round's rows and, while the step stays open, those of all rounds to come. */
  BatchStream readWorkTable() {
    if (!streaming) {
      return work.replay();
    }
    return new BatchStream() {
      private BatchStream rows = work.replay();

      @Override
      public @Nullable Batch next() {
        Batch batch = rows.next();
        if (batch != null || added.isEmpty()) {
          return batch;
        }
        turn();
        rows = work.replay();
        return rows.next();
      }
    };
  }

  @Override
  public void close() {
    Throwable failure = round == null ? null : Resources.closeAfter(null, round);
    round = null;
    steps = Math.max(steps, 0);
    failure = Resources.closeAfter(failure, work);
    failure = Resources.closeAfter(failure, added);
    Resources.rethrow(seen == null ? failure : Resources.closeAfter(failure, seen));
  }

  private boolean startRound() {
    Flow flow;
    if (steps < 0) {
      steps = 0;
      flow = operator.seed().open(context);
    } else if (added.isEmpty() || steps == operator.maxSteps()) {
      return false;
    } else {
      turn();
      flow = openStep();
    }
    round = flow;
    if (readsAhead) {
      flow.readAhead();
    }
    return true;
  }

  private Flow openStep() {
    context.execution().checkStop();
    Map<Integer, Boolean> joins = operator.fedBack();
    if (joins != null
        && operator.maxSteps() < 0
        && steps == (joins.isEmpty() ? 1 : 1 + ROUNDS_BEFORE_STREAMING)) {
      try {
        streaming = true;
        return operator.step().open(context.feedingBack(joins));
      } catch (SieveException e) {
        if (e.reason() != SieveException.Reason.OUT_OF_MEMORY) {
          throw e;
        }
        // A build does not fit. No row of the work table has been read yet.
      }
    }
    streaming = false;
    return operator.step().open(context);
  }

  private void endRound() {
    Flow last = round;
    round = null;
    if (last != null) {
      last.close();
    }
  }

  private void turn() {
    RoundRows done = work;
    done.close();
    work = added;
    added = done;
    steps++;
  }
}
