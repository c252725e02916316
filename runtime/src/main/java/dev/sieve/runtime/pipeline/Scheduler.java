package dev.sieve.runtime.pipeline;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sieve.runtime.Resource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one execution, beside the caller's. They start when they are first wanted, and end
 * with the execution. Whoever asks for help also does the work itself, so nothing waits for a
 * thread that is busy elsewhere.
 */
public final class Scheduler implements Resource {
  private final int maxWorkers;
  private final List<Worker> workers = new ArrayList<>();
  private final Deque<Help> waiting = new ArrayDeque<>();
  private int idle;
  private boolean closed;

  Scheduler(int threads) {
    this.maxWorkers = threads - 1;
  }

  /**
   * Runs the tasks from 0 to {@code count}, on this thread and any that are free. It throws the
   * first failure.
   */
  public void forEach(int count, IntConsumer task) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
              task.accept(i);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    Help help = ask(count - 1, work);
    work.run();
    if (failure.get() != null) {
      help.abandon();
    }
    help.close();
    Throwable first = failure.get();
    if (first != null) {
      Throwables.throwIfUnchecked(first);
    }
  }

  /** Has up to this many threads run some work, as they come free. The work must not throw. */
  synchronized Help ask(int threads, Runnable work) {
    Help help = new Help(work);
    for (int i = 0; i < Math.min(threads, maxWorkers) && !closed; i++) {
      waiting.add(help);
      if (waiting.size() > idle && workers.size() < maxWorkers) {
        Worker worker = new Worker(this::work, "sieve-worker-" + (workers.size() + 1));
        worker.setDaemon(true);
        worker.start();
        workers.add(worker);
        idle++;
      }
    }
    notifyAll();
    return help;
  }

  @Override
  public void close() {
    List<Thread> started;
    synchronized (this) {
      closed = true;
      started = List.copyOf(workers);
      notifyAll();
    }
    started.forEach(Uninterruptibles::joinUninterruptibly);
  }

  /** Whether this thread is a worker whose caller has failed, or has no more use for its work. */
  static boolean isAbandoned() {
    return Thread.currentThread() instanceof Worker worker && worker.abandoned;
  }

  private void work() {
    for (Help help = take(); help != null; help = take()) {
      try {
        help.work.run();
      } finally {
        leave(help);
      }
    }
  }

  private synchronized @Nullable Help take() {
    await(() -> closed || !waiting.isEmpty(), () -> {});
    Help help = closed ? null : waiting.poll();
    if (help != null) {
      idle--;
      Worker self = (Worker) Thread.currentThread();
      self.abandoned = false;
      help.running.add(self);
    }
    return help;
  }

  private synchronized void leave(Help help) {
    idle++;
    help.running.remove(Thread.currentThread());
    notifyAll();
  }

  private synchronized void await(BooleanSupplier condition, Runnable onInterrupt) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
        onInterrupt.run();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A request for threads. Closing it withdraws it, and waits for those that have come. */
  final class Help implements Resource {
    private final Runnable work;
    private final Set<Worker> running = new HashSet<>();

    private Help(Runnable work) {
      this.work = work;
    }

    /**
     * Stops the threads that are at the work, at their next check. An interrupt could close a
     * host's channel.
     */
    void abandon() {
      synchronized (Scheduler.this) {
        running.forEach(worker -> worker.abandoned = true);
      }
    }

    @Override
    public void close() {
      synchronized (Scheduler.this) {
        waiting.removeIf(other -> other == this);
        await(running::isEmpty, this::abandon);
      }
    }
  }

  private static final class Worker extends Thread {
    volatile boolean abandoned;

    Worker(Runnable work, String name) {
      super(work, name);
    }
  }
}
