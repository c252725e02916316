package dev.sieve.cli.engine;

import static java.util.Objects.requireNonNull;

import dev.sieve.cli.answer.Answer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A database that runs one statement at a time, each step under a time limit. It starts on first
 * use, and starts afresh after a step that ran out of time.
 */
public final class Engine implements AutoCloseable {
  private static final Duration TIME_TO_OPEN = Duration.ofMinutes(10);

  private final String name;
  private final Database database;
  private final Duration limit;
  private @Nullable EngineProcess process;

  public Engine(String name, Database database, Duration limit) {
    this.name = name;
    this.database = database;
    this.limit = limit;
  }

  public String name() {
    return name;
  }

  /** Whether the JVM that ran the last step is still there, with its compiled code. */
  public boolean isRunning() {
    return process != null && process.isAlive();
  }

  /** Opens the database, unless it is open. */
  public void start() throws EngineException {
    if (isRunning()) {
      return;
    }
    try {
      process = new EngineProcess();
      exchange(database, "connecting", TIME_TO_OPEN);
    } catch (IOException | EngineException e) {
      close();
      throw new EngineException(name + " could not start: " + Causes.describe(e), false);
    }
  }

  /** Prepares the statement that {@link #fetch} and {@link #time} run. */
  public Prepared prepare(String sql) throws EngineException {
    start();
    return (Prepared) call(session -> session.prepare(sql), "planning");
  }

  public Answer fetch() throws EngineException {
    return (Answer) call(Session::fetch, "running");
  }

  /** Runs the statement once, as timed inside the engine's JVM. */
  public Duration time() throws EngineException {
    return (Duration) call(Session::time, "running");
  }

  private Object call(EngineMain.Call<?> call, String step) throws EngineException {
    return exchange(call, step, limit);
  }

  private Object exchange(Object message, String step, Duration time) throws EngineException {
    try {
      return requireNonNull(process).exchange(message, time);
    } catch (TimeoutException e) {
      throw new EngineException(EngineException.still(step, time), true);
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
      process = null;
    }
  }
}
