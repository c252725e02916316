package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.threads.WorkerPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Grants one execution its workers, from the pool of the JVM. It gets fewer than its settings allow
 * when memory is short, and under {@code auto} when other queries use the cores.
 */
public final class Scheduler {
  /** A thread that waits for others looks this often for a reason to stop. */
  static final long STOP_CHECK_MILLIS = 50;

  /** Under {@code auto}, a smaller input ends before a worker has been woken. */
  private static final int ROWS_BEFORE_WORKERS = 1 << 14;

  private final int maxWorkers;
  private final boolean onlyIdleCores;
  private final MemoryBudget memory;
  private final AtomicInteger workers = new AtomicInteger();

  /** How many of the execution's pipelines the caller is inside. */
  private int depth;

  Scheduler(Settings settings, MemoryBudget memory) {
    this.maxWorkers = settings.threads() - 1;
    this.onlyIdleCores = settings.onlyIdleCores();
    this.memory = memory;
  }

  /**
   * About how many threads would share a job that began now, this one included. An operator may
   * choose its layout by it, but never its answer or the order of its rows.
   */
  public int parallelism() {
    int free = maxWorkers - workers.get();
    int idle = WorkerPool.idleCores() - (depth > 0 || onWorker() ? 0 : 1);
    return 1 + Math.max(0, onlyIdleCores ? Math.min(free, idle) : free);
  }

  /**
   * Runs the tasks from 0 to {@code count}, on this thread and any that can be had. It throws the
   * first failure. Tasks must not wait for each other, since one thread may run them all.
   */
  public void forEach(int count, IntConsumer task) {
    new Tasks(count, task).runAll();
  }

  /** Counts the core of this thread as busy, until {@link #exit}. */
  void enter() {
    if (!onWorker() && depth++ == 0) {
      WorkerPool.takeCore();
    }
  }

  void exit() {
    if (!onWorker() && --depth == 0) {
      WorkerPool.releaseCore();
    }
  }

  /** The workers that a pipeline should have, once its source has given this many rows. */
  int workersFor(long rows) {
    return onlyIdleCores && rows < ROWS_BEFORE_WORKERS ? 0 : maxWorkers;
  }

  /** Whether a worker should take no more work, because its core or its memory is wanted. */
  boolean hasTooManyWorkers() {
    return (onlyIdleCores && WorkerPool.idleCores() < 0) || memory.hasTooManyThreads();
  }

  boolean tryAddWorker() {
    int count = workers.get();
    if (count >= maxWorkers || (onlyIdleCores && !WorkerPool.tryTakeIdleCore())) {
      return false;
    }
    if (!onlyIdleCores) {
      WorkerPool.takeCore();
    }
    boolean added = false;
    try {
      if (memory.tryAddThread()) {
        added = workers.compareAndSet(count, count + 1);
        if (!added) {
          memory.removeThread();
        }
      }
    } finally {
      if (!added) {
        WorkerPool.releaseCore();
      }
    }
    return added;
  }

  void removeWorker() {
    workers.decrementAndGet();
    memory.removeThread();
    WorkerPool.releaseCore();
  }

  private static boolean onWorker() {
    return Thread.currentThread() instanceof WorkerPool.Worker;
  }

  private final class Tasks {
    private final int count;
    private final IntConsumer task;
    private final Crew crew = new Crew(Scheduler.this, () -> run(false));
    private final AtomicInteger next = new AtomicInteger();
    private volatile @Nullable Throwable failure;

    Tasks(int count, IntConsumer task) {
      this.count = count;
      this.task = task;
    }

    void runAll() {
      enter();
      run(true);
      exit();
      crew.close();
      Resources.rethrow(failure);
    }

    private void run(boolean leads) {
      try {
        for (int i; failure == null && (i = next.getAndIncrement()) < count; ) {
          if (leads) {
            crew.recruit(count - 1 - i);
          }
          task.accept(i);
          if (!leads && hasTooManyWorkers()) {
            return;
          }
        }
      } catch (Throwable e) {
        fail(e);
      }
    }

    private synchronized void fail(Throwable e) {
      if (failure == null) {
        failure = e;
      }
      crew.abandon();
    }
  }
}
