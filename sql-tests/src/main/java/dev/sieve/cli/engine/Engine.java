package dev.sieve.cli.engine;

import static java.util.Objects.requireNonNull;

import dev.sieve.cli.answer.Answer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A database that runs one statement at a time, each step under a time limit. It starts on first
 * use, and starts afresh after a step that could not be stopped.
 */
public final class Engine implements AutoCloseable {
  private static final Duration TIME_TO_OPEN = Duration.ofMinutes(10);

  /**
   * A statement that heeds its cancel within this time spares its JVM, and the code compiled there.
   */
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(1);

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

  /** Opens the database, unless it is open. */
  public void start() throws EngineException {
    if (process != null && process.isAlive()) {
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
    Duration time = limit;
    return (Prepared) call(session -> session.prepare(sql, time), "planning");
  }

  public Answer fetch() throws EngineException {
    Duration time = limit;
    return (Answer) call(session -> session.fetch(time), "running");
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
      return requireNonNull(process).exchange(message, time.plus(TIME_TO_STOP));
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
