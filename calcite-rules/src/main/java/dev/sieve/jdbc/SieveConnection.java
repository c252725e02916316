package dev.sieve.jdbc;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.profile.QueryListener;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Sieve's side of a connection: {@code connection.unwrap(SieveConnection.class)}. It may be used
 * from any thread.
 */
public final class SieveConnection {
  private final SieveConfig config;
  private final List<QueryListener> listeners = new CopyOnWriteArrayList<>();
  private final Set<Resource> running = ConcurrentHashMap.newKeySet();

  SieveConnection(SieveConfig config) {
    this.config = config;
  }

  /** The settings, which were fixed when the connection was opened. */
  public SieveConfig config() {
    return config;
  }

  /** Has a listener told about every execution that starts from now on. */
  public void addListener(QueryListener listener) {
    listeners.add(requireNonNull(listener, "listener"));
  }

  public void removeListener(QueryListener listener) {
    listeners.remove(listener);
  }

  List<QueryListener> listeners() {
    return List.copyOf(listeners);
  }

  /** The executions that have not ended, which add and remove themselves. */
  Set<Resource> running() {
    return running;
  }

  /** Ends every execution, since Avatica closes no statement with its connection. */
  void close() {
    Resources all = new Resources();
    running.forEach(all::add);
    all.close();
  }
}
