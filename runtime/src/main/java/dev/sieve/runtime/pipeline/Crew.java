package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.threads.WorkerPool;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The workers that help one thread with a job. That thread does the job too, so it never waits for
 * a worker to come. A worker never waits for work: it leaves, and another is recruited later.
 * Closing a crew waits for the workers that have begun, and allocates nothing.
 */
final class Crew implements Resource {
  private final Scheduler scheduler;
  private final Runnable job;
  private final Runnable shift = this::work;

  /** The workers that have been granted and have not begun. */
  private int coming;

  private int working;
  private boolean closed;
  private final AtomicBoolean abandoned = new AtomicBoolean();

  /** The job must not throw. */
  Crew(Scheduler scheduler, Runnable job) {
    this.scheduler = scheduler;
    this.job = job;
  }

  /** Whether this thread is a worker whose caller has failed, or has no more use for its work. */
  static boolean isAbandoned() {
    return Thread.currentThread() instanceof WorkerPool.Worker worker && worker.isAbandoned();
  }

  /** Asks for workers until the crew has this many, or no more can be had for now. */
  synchronized void recruit(int wanted) {
    while (!closed && coming + working < wanted && scheduler.tryAddWorker()) {
      if (!WorkerPool.tryStart(shift)) {
        scheduler.removeWorker();
        return;
      }
      coming++;
    }
  }

  /** Stops the workers at their next check. An interrupt could close a host's channel. */
  void abandon() {
    abandoned.set(true);
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (; coming > 0; coming--) {
      scheduler.removeWorker();
    }
    boolean interrupted = false;
    while (working > 0) {
      if (isAbandoned()) {
        abandoned.set(true);
      }
      try {
        wait(Scheduler.STOP_CHECK_MILLIS);
      } catch (InterruptedException e) {
        interrupted = true;
        abandoned.set(true);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void work() {
    WorkerPool.Worker self = (WorkerPool.Worker) Thread.currentThread();
    if (begin()) {
      try {
        self.heed(abandoned);
        job.run();
      } finally {
        self.heed(null);
        leave();
      }
    }
  }

  private synchronized boolean begin() {
    if (closed) {
      return false;
    }
    coming--;
    working++;
    return true;
  }

  private synchronized void leave() {
    scheduler.removeWorker();
    working--;
    notifyAll();
  }
}
