package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a pipeline on several threads, a morsel each, and returns the results in the source's order.
 *
 * <p>The consumer streams a morsel that no worker has begun, and works ahead while the next result
 * is not ready. Memory is bounded twice over. Only a window of morsels is under way, and a morsel
 * whose results are too large is set aside with its lane, for the consumer to finish.
 */
final class ParallelReader implements BatchStream, Resource {
  private static final int MORSELS_PER_THREAD = 4;

  /** The results of one morsel may take this much while they wait, if the heap has room. */
  private static final long MAX_RESULT_BYTES = 16 << 20;

  /** A morsel that waits may hold a lane, with its buffers, and a batch that was not granted. */
  private static final long LANE_BYTES = 2L * Batch.MAX_BYTES;

  /** About what a value takes in a batch, beside its bytes of variable length. */
  private static final int VALUE_BYTES = Long.BYTES;

  private final Execution execution;
  private final Scheduler scheduler;
  private final Source source;
  private final List<Stage> stages;
  private final Crew crew;

  /** Held while a morsel is fetched and queued, so that the queue is in the source's order. */
  private final Object fetching = new Object();

  private final Deque<Task> tasks;

  /** The lanes that no morsel is going through. */
  private final Deque<Lane> lanes = new ArrayDeque<>();

  private boolean exhausted;
  private volatile boolean closed;
  private volatile @Nullable Throwable workerFailure;
  private @Nullable Task current;
  private long rows;

  ParallelReader(Execution execution, Source source, List<Stage> stages) {
    this.execution = execution;
    this.scheduler = execution.scheduler();
    this.source = source;
    this.stages = stages;
    this.tasks = new ArrayDeque<>(MORSELS_PER_THREAD * execution.settings().threads());
    this.crew = new Crew(scheduler, this::help);
  }

  @Override
  public @Nullable Batch next() {
    scheduler.enter();
    try {
      while (true) {
        if (current != null) {
          Batch batch = current.next();
          if (batch != null) {
            return batch;
          }
          current.close();
        }
        current = awaitTask();
        if (current == null) {
          crew.close();
          return null;
        }
        recruit();
      }
    } finally {
      scheduler.exit();
    }
  }

  @Override
  public void close() {
    closed = true;
    crew.abandon();
    crew.close();
    Throwable failure = current == null ? null : Resources.closeAfter(null, current);
    current = null;
    for (Task task = tasks.poll(); task != null; task = tasks.poll()) {
      failure = Resources.closeAfter(failure, task);
    }
    lanes.clear();
    Resources.rethrow(failure);
  }

  private @Nullable Task awaitTask() {
    while (true) {
      execution.checkStop();
      Resources.rethrow(workerFailure);
      synchronized (this) {
        Task first = tasks.peek();
        if (first == null ? exhausted || closed : first.ready) {
          return tasks.poll();
        }
      }
      Task task = fetch();
      if (task == null) {
        pauseWhileFirstRuns();
      } else if (isFirst(task)) {
        task.setReady();
      } else {
        task.workAhead();
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Its caller loops.
  private synchronized void pauseWhileFirstRuns() {
    try {
      if (!tasks.isEmpty() && !tasks.peek().ready) {
        wait(Scheduler.STOP_CHECK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void recruit() {
    int wanted = scheduler.workersFor(rows);
    if (wanted > 0 && hasRoom()) {
      crew.recruit(wanted);
    }
  }

  private void help() {
    try {
      for (Task task; !scheduler.hasTooManyWorkers() && (task = fetch()) != null; ) {
        task.workAhead();
      }
    } catch (Throwable e) {
      workerFailure = e;
    }
  }

  private synchronized boolean hasTasks() {
    return !tasks.isEmpty();
  }

  private synchronized boolean isFirst(Task task) {
    return tasks.peek() == task;
  }

  private synchronized boolean hasRoom() {
    return !closed
        && !exhausted
        && tasks.size() < MORSELS_PER_THREAD * execution.settings().threads();
  }

  /**
   * Queues the next morsel, if there is room. The end of the source, or its failure, is a task like
   * any other.
   */
  private @Nullable Task fetch() {
    synchronized (fetching) {
      Task task = new Task();
      if (!hasRoom() || (hasTasks() && !task.reserve(LANE_BYTES))) {
        return null;
      }
      try {
        task.morsel = source.next();
      } catch (Throwable e) {
        task.failure = e;
      }
      synchronized (this) {
        tasks.add(task);
        exhausted = task.morsel == null;
      }
      return task;
    }
  }

  private synchronized Lane takeLane() {
    return lanes.isEmpty() ? new Lane(execution, stages) : lanes.pop();
  }

  /** A morsel and its results. It passes from its thread to the consumer when it is ready. */
  private final class Task implements BatchStream, Resource {
    private final Deque<Batch> results = new ArrayDeque<>();
    private Source.@Nullable Morsel morsel;
    private @Nullable Lane lane;
    private boolean finished;
    private @Nullable Throwable failure;
    private boolean ready;
    private long reserved;

    /** Gathers results for as long as there is room for them. */
    void workAhead() {
      try {
        long bytes = 0;
        for (Batch batch = pull(); batch != null; batch = pull()) {
          results.add(batch);
          bytes += weigh(batch);
          if (bytes > MAX_RESULT_BYTES || !reserve(LANE_BYTES + bytes)) {
            break;
          }
        }
      } catch (Throwable e) {
        failure = e;
      }
      setReady();
    }

    void setReady() {
      synchronized (ParallelReader.this) {
        ready = true;
        ParallelReader.this.notifyAll();
      }
    }

    boolean reserve(long bytes) {
      if (bytes > reserved && !execution.memory().tryAddInFlight(bytes - reserved)) {
        return false;
      }
      reserved = Math.max(reserved, bytes);
      return true;
    }

    @Override
    public @Nullable Batch next() {
      if (!results.isEmpty()) {
        return results.poll();
      }
      Resources.rethrow(failure);
      return pull();
    }

    @Override
    public void close() {
      Resource last = morsel;
      morsel = null;
      lane = null;
      results.clear();
      execution.memory().removeInFlight(reserved);
      reserved = 0;
      if (last != null) {
        last.close();
      }
    }

    private @Nullable Batch pull() {
      if (finished || morsel == null) {
        return null;
      }
      if (lane == null) {
        lane = takeLane();
        lane.start(this::nextInput);
      }
      Batch batch = lane.next();
      if (batch == null) {
        finished = true;
        synchronized (ParallelReader.this) {
          lanes.push(lane);
        }
      }
      return batch;
    }

    private @Nullable Batch nextInput() {
      Batch batch = closed || morsel == null ? null : morsel.next();
      if (batch != null && this == current && scheduler.workersFor(rows) == 0) {
        rows += batch.size();
        recruit();
      }
      return batch;
    }
  }

  private static long weigh(Batch batch) {
    long bytes = 0;
    for (Column column : batch.columns()) {
      bytes += column == Column.NULL ? 0 : (long) VALUE_BYTES * batch.extent();
    }
    return bytes + batch.bytes();
  }
}
