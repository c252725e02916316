package dev.sieve.jdbc.run;

import com.google.common.collect.MapMaker;
import dev.sieve.profile.NodeProfile;
import dev.sieve.profile.QueryListener;
import dev.sieve.profile.QueryProfile;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listeners of one connection, and the work that is under way on it. It is thread-safe. */
public final class Supervisor {
  private final List<QueryListener> listeners = new CopyOnWriteArrayList<>();
  private final Set<Resource> running;

  public Supervisor() {
    this(ConcurrentHashMap.newKeySet());
  }

  private Supervisor(Set<Resource> running) {
    this.running = running;
  }

  /**
   * For plans of no connection. Nothing closes their executions, so an abandoned one is not kept.
   */
  static Supervisor withoutConnection(QueryListener listener) {
    Supervisor supervisor =
        new Supervisor(Collections.newSetFromMap(new MapMaker().weakKeys().makeMap()));
    supervisor.addListener(listener);
    return supervisor;
  }

  public void addListener(QueryListener listener) {
    listeners.add(Objects.requireNonNull(listener, "listener"));
  }

  public void removeListener(QueryListener listener) {
    listeners.remove(listener);
  }

  public List<QueryListener> listeners() {
    return List.copyOf(listeners);
  }

  public boolean hasListeners() {
    return !listeners.isEmpty();
  }

  /** Tells the listeners of a statement that never got to run. */
  public void failedToPlan(@Nullable String sql, Planning planning, Throwable failure) {
    tell(
        listeners,
        new QueryProfile(
            sql, 0, Duration.ZERO, NodeProfile.NONE, List.of(), failure, planning.time(), false));
  }

  static void tell(List<QueryListener> listeners, QueryProfile profile) {
    for (QueryListener listener : listeners) {
      try {
        listener.queryEnded(profile);
      } catch (RuntimeException e) {
        System.getLogger(QueryListener.class.getName())
            .log(System.Logger.Level.WARNING, "A query listener failed", e);
      }
    }
  }

  Stream<QueryRun<?>> runs() {
    return running.stream().filter(QueryRun.class::isInstance).map(run -> (QueryRun<?>) run);
  }

  /** Has {@link #endAll} close the work, unless it has {@link #ended} by then. */
  public void started(Resource work) {
    running.add(work);
  }

  public void ended(Resource work) {
    running.remove(work);
  }

  /**
   * Ends all planning and every execution, since Avatica closes no statement with its connection.
   */
  public void endAll() {
    Resources all = new Resources();
    running.forEach(all::add);
    all.close();
  }
}
