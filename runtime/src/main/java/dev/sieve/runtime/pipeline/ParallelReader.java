package dev.sieve.runtime.pipeline;

import com.google.common.base.Throwables;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs a pipeline on several threads, a morsel each, and returns the results in the source's order.
 *
 * <p>The consumer is one of the threads: it takes a morsel whenever the next result is not ready.
 * Memory is bounded twice over. Only a window of morsels is under way, and a morsel that fans out
 * is set aside with its lane, for the consumer to finish at its own pace.
 */
final class ParallelReader implements BatchStream, Resource {
  private static final int MORSELS_PER_THREAD = 4;
  private static final int MAX_BUFFERED_BATCHES = 128;

  private final Execution execution;
  private final Source source;
  private final List<Stage> stages;
  private final int window;

  private final Runner consumer = new Runner();

  /** Held while a morsel is fetched and queued, so that the queue is in the source's order. */
  private final ReentrantLock fetching = new ReentrantLock();

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Deque<Task> tasks = new ArrayDeque<>();
  private boolean exhausted;
  private volatile boolean closed;
  private boolean started;
  private Scheduler.@Nullable Help workers;
  private @Nullable Task current;

  ParallelReader(Execution execution, Source source, List<Stage> stages) {
    this.execution = execution;
    this.source = source;
    this.stages = stages;
    this.window = MORSELS_PER_THREAD * execution.settings().threads();
  }

  @Override
  public @Nullable Batch next() {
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
        joinWorkers();
        return null;
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    update(() -> {});
    if (workers != null) {
      workers.abandon();
    }
    joinWorkers();
    Resources open = new Resources();
    tasks.forEach(open::add);
    tasks.clear();
    if (current != null) {
      open.add(current);
    }
    open.close();
  }

  private @Nullable Task awaitTask() {
    while (true) {
      execution.checkStop();
      lock.lock();
      try {
        Task first = tasks.peek();
        if (first == null ? exhausted : first.ready) {
          changed.signalAll();
          return tasks.poll();
        }
        if (!hasRoom()) {
          changed.await(50, TimeUnit.MILLISECONDS);
          continue;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        continue;
      } finally {
        lock.unlock();
      }
      consumer.run(fetch());
    }
  }

  private void work() {
    Runner runner = new Runner();
    while (awaitRoom()) {
      runner.run(fetch());
    }
  }

  private boolean awaitRoom() {
    lock.lock();
    try {
      while (!closed && !exhausted && !hasRoom()) {
        changed.awaitUninterruptibly();
      }
      return !closed && !exhausted;
    } finally {
      lock.unlock();
    }
  }

  private boolean hasRoom() {
    return !exhausted && tasks.size() < window;
  }

  /** Queues the next morsel. The end of the source, or its failure, is a task like any other. */
  private Task fetch() {
    Task task = new Task();
    fetching.lock();
    try {
      try {
        task.morsel = exhausted || closed ? null : source.next();
      } catch (RuntimeException | Error e) {
        task.failure = e;
      }
      update(
          () -> {
            tasks.add(task);
            exhausted = task.morsel == null;
          });
    } finally {
      fetching.unlock();
    }
    if (!started && task.morsel != null) {
      startWorkers();
    }
    return task;
  }

  private void startWorkers() {
    started = true;
    workers = execution.scheduler().ask(execution.settings().threads() - 1, this::work);
  }

  private void joinWorkers() {
    if (workers != null) {
      workers.close();
    }
  }

  private void update(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** One thread's lane. */
  private final class Runner {
    private @Nullable Lane lane;

    void run(Task task) {
      try {
        if (task.morsel != null) {
          fill(task, task.morsel);
        }
      } catch (RuntimeException | Error e) {
        task.failure = e;
        lane = null;
      }
      update(() -> task.ready = true);
    }

    private void fill(Task task, BatchStream morsel) {
      Lane own = lane == null ? new Lane(execution, stages) : lane;
      lane = own;
      own.start(() -> closed ? null : morsel.next());
      for (Batch batch = own.next(); batch != null; batch = own.next()) {
        task.results.add(batch);
        if (task.results.size() == MAX_BUFFERED_BATCHES) {
          task.unfinished = own;
          lane = null;
          return;
        }
      }
    }
  }

  /** A morsel and its results. It passes from its thread to the consumer when it is ready. */
  private static final class Task implements BatchStream, Resource {
    final Deque<Batch> results = new ArrayDeque<>();
    Source.@Nullable Morsel morsel;
    @Nullable Lane unfinished;
    @Nullable Throwable failure;
    boolean ready;

    @Override
    public @Nullable Batch next() {
      if (!results.isEmpty()) {
        return results.poll();
      }
      if (failure != null) {
        Throwables.throwIfUnchecked(failure);
      }
      return unfinished == null ? null : unfinished.next();
    }

    @Override
    public void close() {
      Resource last = morsel;
      morsel = null;
      if (last != null) {
        last.close();
      }
    }
  }
}
