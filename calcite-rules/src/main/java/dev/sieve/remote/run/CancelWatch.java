package dev.sieve.remote.run;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Execution;
import java.sql.SQLException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Passes a cancel or a timeout on to a database, while the query's thread waits for that. */
final class CancelWatch implements AutoCloseable {
  private static final int CHECK_MILLIS = 100;
  private static final int IDLE_SECONDS = 5;

  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sieve-remote-cancel-%d").build();

  private static final ScheduledThreadPoolExecutor CLOCK =
      new ScheduledThreadPoolExecutor(1, THREADS);

  static {
    CLOCK.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    CLOCK.allowCoreThreadTimeOut(true);
    CLOCK.setRemoveOnCancelPolicy(true);
  }

  /** A call of a driver. */
  interface Call<T> {
    T run() throws SQLException;
  }

  private final Execution execution;
  private final Call<?> cancel;
  private @Nullable ScheduledFuture<?> next;
  private boolean waiting;

  CancelWatch(Execution execution, Call<?> cancel) {
    this.execution = execution;
    this.cancel = cancel;
  }

  /** Makes a call that may wait for the database. */
  <T> T during(Call<T> call) throws SQLException {
    setWaiting(true);
    try {
      return call.run();
    } finally {
      setWaiting(false);
    }
  }

  @Override
  public synchronized void close() {
    if (next != null) {
      next.cancel(false);
    }
  }

  /** Waits for a cancel that is under way, which must not hit the connection's next statement. */
  private synchronized void setWaiting(boolean now) {
    waiting = now;
    if (now && next == null) {
      schedule();
    }
  }

  private void schedule() {
    next = CLOCK.schedule(this::check, CHECK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** A cancel opens a connection, and so gets a thread of its own, where it holds up no other. */
  private void check() {
    try {
      execution.checkStop();
      proceed(false);
    } catch (SieveException stopped) {
      THREADS.newThread(() -> proceed(true)).start();
    }
  }

  /**
   * Nothing stays scheduled for a result that no thread waits for, so a dropped one is not kept.
   */
  private synchronized void proceed(boolean stopped) {
    next = null;
    try {
      if (waiting && stopped) {
        cancel.run();
      }
      if (waiting) {
        schedule();
      }
    } catch (SQLException cannotCancel) {
      // The query's thread stops once the database answers.
    }
  }
}
