package dev.sieve.jdbc;

import com.google.common.collect.MapMaker;
import dev.sieve.profile.QueryListener;
import dev.sieve.profile.QueryProfile;
import dev.sieve.runtime.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.runtime.Bindable;

/** A compiled plan, each of whose executions is a {@link QueryRun}. */
public final class SupervisedPlan<T> implements Bindable<T> {
  private final PlanOutline plan;
  private final Bindable<T> compiled;
  private final Supplier<List<QueryListener>> listeners;
  private final Set<Resource> running;

  SupervisedPlan(
      PlanOutline plan,
      Bindable<T> compiled,
      Supplier<List<QueryListener>> listeners,
      Set<Resource> running) {
    this.plan = plan;
    this.compiled = compiled;
    this.listeners = listeners;
    this.running = running;
  }

  /** Supervises a plan that belongs to no connection, for {@code Sieve.observe}. */
  public static <T> Bindable<T> of(RelNode plan, Bindable<T> compiled, QueryListener listener) {
    List<QueryListener> listeners = List.of(listener);
    // No connection closes these executions, so one that is abandoned must not be kept.
    Set<Resource> running = Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());
    return new SupervisedPlan<>(PlanOutline.of(null, plan), compiled, () -> listeners, running);
  }

  @Override
  public Enumerable<T> bind(DataContext root) {
    List<QueryListener> told = listeners.get();
    if (plan.settings() == null && told.isEmpty()) {
      return compiled.bind(root);
    }
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<T> enumerator() {
        return new QueryRun<>(plan, compiled, root, told, running);
      }
    };
  }

  /** Runs the plan to its end, and drops the rows. */
  QueryProfile analyze(DataContext root) {
    List<QueryProfile> profile = new ArrayList<>();
    List<QueryListener> told = new ArrayList<>(listeners.get());
    told.add(profile::add);
    try (Enumerator<T> rows = new QueryRun<>(plan, compiled, root, told, running)) {
      while (rows.moveNext()) {
        // Calcite computes a projection, and so fails on one, only when its row is asked for.
        rows.current();
      }
    }
    return profile.get(0);
  }
}
