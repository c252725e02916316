package dev.sieve.cli.engine;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The engine's end of the pipe. It reads a {@link Database} and then {@link Call}s, and replies to
 * each with its result or an {@link EngineException}.
 */
final class EngineMain {
  /** Work to do in the engine's JVM. */
  @FunctionalInterface
  interface Call<T> extends Serializable {
    T apply(Session session) throws SQLException;
  }

  private final ObjectInputStream in;
  private final ObjectOutputStream out;

  private EngineMain() throws IOException {
    out = new ObjectOutputStream(System.out);
    out.flush();
    in = new ObjectInputStream(System.in);
    // An adapter that prints or prompts must not touch the pipe.
    System.setOut(System.err);
    System.setIn(InputStream.nullInputStream());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // halt does not return
  public static void main(String[] args) throws IOException, ClassNotFoundException {
    // A query that never ends must not outlive a command that was killed.
    ProcessHandle.current()
        .parent()
        .ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
    new EngineMain().serve();
    System.exit(0);
  }

  private void serve() throws IOException, ClassNotFoundException {
    Database database = (Database) in.readObject();
    try (Session session = new Session(database.connect())) {
      reply(true);
      for (Call<?> call = next(); call != null; call = next()) {
        reply(apply(call, session));
      }
    } catch (SQLException | RuntimeException | LinkageError | VirtualMachineError e) {
      reply(failure(e));
    }
  }

  private @Nullable Call<?> next() throws IOException, ClassNotFoundException {
    try {
      return (Call<?>) in.readObject();
    } catch (EOFException e) {
      return null;
    }
  }

  private static Object apply(Call<?> call, Session session) {
    try {
      return call.apply(session);
    } catch (SQLException | RuntimeException | Error e) {
      return failure(e);
    }
  }

  private static EngineException failure(Throwable e) {
    return new EngineException(Causes.describe(e), e instanceof SQLTimeoutException);
  }

  private void reply(Object value) throws IOException {
    out.writeObject(value);
    out.reset();
    out.flush();
  }
}
