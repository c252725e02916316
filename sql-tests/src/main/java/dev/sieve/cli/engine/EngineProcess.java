package dev.sieve.cli.engine;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A JVM that runs {@link EngineMain}, with this one's class path and flags. */
final class EngineProcess implements AutoCloseable {
  private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(10);

  private final Process process;
  private final ObjectOutputStream out;
  private final ObjectInputStream in;

  EngineProcess() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Standard output is the pipe, so the JVM's own messages go elsewhere.
    command.addAll(
        List.of("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), EngineMain.class.getName()));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    out = new ObjectOutputStream(process.getOutputStream());
    out.flush();
    in = new ObjectInputStream(process.getInputStream());
  }

  /** Sends a message and returns the reply. If none comes in time, the JVM is ended. */
  Object exchange(Object message, Duration limit) throws EngineException, TimeoutException {
    FutureTask<Object> reply =
        new FutureTask<>(
            () -> {
              out.writeObject(message);
              out.reset();
              out.flush();
              return in.readObject();
            });
    new Thread(reply, "engine-pipe").start();
    try {
      Object value = Uninterruptibles.getUninterruptibly(reply, limit);
      if (value instanceof EngineException failure) {
        throw failure;
      }
      return value;
    } catch (TimeoutException e) {
      kill();
      throw e;
    } catch (ExecutionException e) {
      kill();
      throw new EngineException(
          "no reply from its JVM (exit code %d): %s"
              .formatted(process.exitValue(), Causes.describe(e)),
          false);
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  private void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Lets the engine close its connection, which may hold a lock that the next engine needs. */
  @Override
  public void close() {
    try {
      out.close();
      process.waitFor(TIME_TO_CLOSE.toSeconds(), TimeUnit.SECONDS);
    } catch (IOException e) {
      // The pipe is broken, so the JVM has ended already.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    kill();
  }
}
