package dev.sieve.runtime.threads;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads that all queries of a JVM share, and the count of the cores that they keep busy. */
public final class WorkerPool {
  public static final int CORES = Runtime.getRuntime().availableProcessors();

  /**
   * Long enough to bridge two queries. An idle host keeps no thread of Sieve's, nor its classes.
   */
  private static final long IDLE_MILLIS = 200;

  /** The workers that have work, and the callers that are in a pipeline which could use workers. */
  private static final AtomicInteger BUSY = new AtomicInteger();

  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_MILLIS,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          Worker::new);

  private WorkerPool() {}

  /** The cores that no query uses. It is negative if there are more threads than cores. */
  public static int idleCores() {
    return CORES - BUSY.get();
  }

  public static void takeCore() {
    BUSY.incrementAndGet();
  }

  public static boolean tryTakeIdleCore() {
    int busy = BUSY.get();
    return busy < CORES && BUSY.compareAndSet(busy, busy + 1);
  }

  public static void releaseCore() {
    BUSY.decrementAndGet();
  }

  /** Runs some work on a {@link Worker}. Returns false if the system has no thread to give. */
  public static boolean tryStart(Runnable work) {
    try {
      THREADS.execute(work);
      return true;
    } catch (OutOfMemoryError noThread) {
      return false;
    }
  }

  /** It serves any query, so it inherits nothing from the one that starts it. */
  public static final class Worker extends Thread {
    private @Nullable AtomicBoolean abandoned;

    private Worker(Runnable work) {
      super(null, work, "sieve-worker-" + NUMBERS.incrementAndGet(), 0, false);
      setDaemon(true);
      setContextClassLoader(Worker.class.getClassLoader());
    }

    /** Whether the one whom this thread helps has failed, or has no more use for its work. */
    public boolean isAbandoned() {
      return abandoned != null && abandoned.get();
    }

    /** Has this thread, which must be the caller, heed a flag, or none. */
    public void heed(@Nullable AtomicBoolean flag) {
      abandoned = flag;
    }
  }
}
