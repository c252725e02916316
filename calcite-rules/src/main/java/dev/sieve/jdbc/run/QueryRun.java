package dev.sieve.jdbc.run;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import dev.sieve.codegen.Executions;
import dev.sieve.profile.QueryListener;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.scan.rows.ResultRow;
import dev.sieve.runtime.scan.rows.RowOutput;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.runtime.Bindable;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a plan. It gives Sieve's operators one {@link Execution}, and closes that
 * however the query ends, since Calcite's operators close nothing when they fail.
 *
 * <p>Another thread may close it at any time. If a row is being made, the query is cancelled and
 * the thread that makes the row does the closing, so nothing is freed while it is being read.
 */
final class QueryRun<T> implements Enumerator<T>, Resource {
  /** Stops a query even if Calcite's operators make many rows of each of Sieve's. */
  private static final int ROWS_BETWEEN_STOP_CHECKS = 1024;

  private static final int MAX_SQL_SHOWN = 500;

  private enum State {
    IDLE,
    MOVING,
    CLOSED
  }

  private final PlanOutline plan;
  private final Planning planning;
  private final Bindable<T> compiled;
  private final DataContext root;
  private final List<QueryListener> listeners;
  private final Supervisor supervisor;
  private final AtomicBoolean cancelled;
  private final Execution execution;
  private final long startNanos = System.nanoTime();
  private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);
  private final Resource closeRows = this::closeRows;
  private final Resource closeExecution;
  private @Nullable Enumerator<T> rows;
  private long rowCount;
  private @Nullable ResultRow inPlace;
  private boolean exhausted;

  QueryRun(
      PlanOutline plan,
      Planning planning,
      Bindable<T> compiled,
      DataContext root,
      StopSignal stop,
      List<QueryListener> listeners,
      Supervisor supervisor) {
    this.plan = plan;
    this.planning = planning;
    this.compiled = compiled;
    this.listeners = listeners;
    this.supervisor = supervisor;
    this.cancelled = stop.cancelled();
    this.execution =
        new Execution(
            Objects.requireNonNullElse(plan.settings(), Settings.DEFAULT),
            stop,
            !listeners.isEmpty());
    this.closeExecution = execution::close;
    this.root = Executions.supplying(root, execution);
    supervisor.started(this);
  }

  @Override
  public T current() {
    Enumerator<T> open = rows;
    if (open == null) {
      throw hasEnded();
    }
    try {
      return open.current();
    } catch (RuntimeException e) {
      throw state.compareAndSet(State.IDLE, State.CLOSED) ? failed(e) : e;
    }
  }

  @Override
  public boolean moveNext() {
    if (inPlace != null
        && (rowCount + 1) % ROWS_BETWEEN_STOP_CHECKS != 0
        && state.get() == State.IDLE
        && inPlace.advance()) {
      rowCount++;
      return true;
    }
    if (!state.compareAndSet(State.IDLE, State.MOVING)) {
      if (exhausted) {
        return false;
      }
      throw hasEnded();
    }
    try {
      exhausted = !advance();
    } catch (RuntimeException e) {
      throw failed(isInterrupt(e) ? interrupted(e) : e);
    } catch (Throwable e) {
      if (e instanceof OutOfMemoryError full && execution.memory().used() > 0) {
        // The message needs room.
        Resources.closeAfter(full, closeExecution);
        throw failed(execution.memory().heapIsFull(full));
      }
      end(e);
      throw e;
    }
    if (exhausted || !state.compareAndSet(State.MOVING, State.IDLE)) {
      end(null);
    }
    return !exhausted;
  }

  @Override
  public void reset() {
    throw new UnsupportedOperationException("An execution cannot start again");
  }

  @Override
  public void close() {
    State before = state.getAndSet(State.CLOSED);
    if (before == State.IDLE) {
      end(null);
    } else if (before == State.MOVING) {
      cancelled.set(true);
    }
  }

  /** See {@link RowOutput#readInPlace}. It is null too if Calcite's operators make the rows. */
  @Nullable ResultRow readInPlace(int width) {
    if (rows instanceof RowOutput output && state.compareAndSet(State.IDLE, State.MOVING)) {
      try {
        inPlace = output.readInPlace(width);
      } catch (RuntimeException e) {
        throw failed(e);
      }
      if (!state.compareAndSet(State.MOVING, State.IDLE)) {
        end(null);
      }
    }
    return inPlace;
  }

  long startNanos() {
    return startNanos;
  }

  /** One line for an operator, who reads it on another thread. */
  String describe() {
    String sql =
        Ascii.truncate(Objects.requireNonNullElse(plan.sql(), "(a plan)"), MAX_SQL_SHOWN, "...");
    return Duration.ofNanos(System.nanoTime() - startNanos).toMillis()
        + " ms, "
        + execution.memory().used()
        + " bytes: "
        + CharMatcher.whitespace().trimAndCollapseFrom(sql, ' ');
  }

  private boolean advance() {
    if (rows == null) {
      // Binding is not lazy: aggregates and DML run in it.
      rows = compiled.bind(root).enumerator();
    }
    if (!rows.moveNext()) {
      return false;
    }
    if (++rowCount % ROWS_BETWEEN_STOP_CHECKS == 0) {
      execution.checkStop();
    }
    return true;
  }

  private <F extends Throwable> F failed(F failure) {
    end(failure);
    return failure;
  }

  /** Frees everything before it allocates. It throws only if there has been no failure yet. */
  private void end(@Nullable Throwable failure) {
    state.set(State.CLOSED);
    supervisor.ended(this);
    Throwable first = Resources.closeAfter(failure, closeRows);
    first = Resources.closeAfter(first, closeExecution);
    if (!listeners.isEmpty()) {
      first = Resources.closeAfter(first, () -> report(failure));
    }
    if (failure == null) {
      Resources.rethrow(first);
    }
  }

  private void closeRows() {
    Enumerator<T> open = rows;
    rows = null;
    if (open != null) {
      open.close();
    }
  }

  private void report(@Nullable Throwable failure) {
    Duration time = Duration.ofNanos(System.nanoTime() - startNanos);
    Supervisor.tell(listeners, plan.profile(execution, rowCount, time, failure, planning));
  }

  private static SieveException hasEnded() {
    return new SieveException(
        SieveException.Reason.CANCELLED, "The query has failed, or was cancelled by closing it");
  }

  /** Whether an input was waiting when the interrupt came, and so saw it first. */
  private static boolean isInterrupt(RuntimeException failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof InterruptedException
                    || cause instanceof ClosedByInterruptException);
  }

  private static SieveException interrupted(RuntimeException cause) {
    Thread.currentThread().interrupt();
    return new SieveException(
        SieveException.Reason.INTERRUPTED, "The query was interrupted", cause);
  }
}
