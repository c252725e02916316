package dev.sieve.jdbc.run;

import dev.sieve.codegen.Executions;
import dev.sieve.profile.QueryListener;
import dev.sieve.profile.QueryProfile;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.scan.rows.FirstRows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.runtime.Bindable;

/** A compiled plan, each of whose executions is a {@link QueryRun}. */
public final class SupervisedPlan<T> implements Bindable<T> {
  private final PlanOutline plan;
  private final Bindable<T> compiled;
  private final Supervisor supervisor;
  private final long maxRows;
  private final boolean changesData;
  private final AtomicReference<Planning> planning;

  /** Supervises a plan that gives at most {@code maxRows} rows, or all if that is negative. */
  public SupervisedPlan(
      PlanOutline plan,
      Bindable<T> compiled,
      Supervisor supervisor,
      long maxRows,
      boolean changesData,
      Planning planning) {
    this.planning = new AtomicReference<>(planning);
    this.changesData = changesData;
    this.plan = plan;
    this.compiled = compiled;
    this.supervisor = supervisor;
    this.maxRows = maxRows;
  }

  /** Supervises a plan that belongs to no connection, for {@code Sieve.observe}. */
  public static <T> Bindable<T> of(RelNode plan, Bindable<T> compiled, QueryListener listener) {
    return new SupervisedPlan<>(
        PlanOutline.of(null, plan, true),
        compiled,
        Supervisor.withoutConnection(listener),
        -1,
        plan instanceof TableModify,
        Planning.NONE);
  }

  @Override
  public Enumerable<T> bind(DataContext given) {
    DataContext root = ParameterDigits.addTo(given);
    List<QueryListener> told = supervisor.listeners();
    Planning planned = planning.getAndUpdate(Planning::paid);
    StatementCall call = StatementCall.of(root);
    long limit = changesData ? -1 : call.maxRows() > 0 ? call.maxRows() : maxRows;
    Bindable<T> rows =
        limit < 0 ? compiled : context -> FirstRows.of(compiled.bind(context), limit);
    Enumerable<T> unsupervised = plan.settings() == null && told.isEmpty() ? rows.bind(root) : null;
    return new AbstractEnumerable<>() {
      private boolean first = true;

      @Override
      public Enumerator<T> enumerator() {
        if (unsupervised != null) {
          return unsupervised.enumerator();
        }
        // A host may read an enumerable again, and each reading has the whole timeout.
        StopSignal stop = first ? call.stop() : Executions.stopSignal(root);
        first = false;
        return new QueryRun<>(plan, planned, rows, root, stop, told, supervisor);
      }

      @Override
      public Iterator<T> iterator() {
        // Avatica reads the one row of DML and closes nothing, so that must be read to its end.
        return changesData ? super.iterator() : new RowIterator<>(enumerator());
      }
    };
  }

  /** Runs the plan to its end, and drops the rows. */
  public QueryProfile analyze(DataContext given) {
    DataContext root = ParameterDigits.addTo(given);
    List<QueryProfile> profile = new ArrayList<>();
    List<QueryListener> told = new ArrayList<>(supervisor.listeners());
    told.add(profile::add);
    try (Enumerator<T> rows =
        new QueryRun<>(
            plan,
            planning.getAndUpdate(Planning::paid),
            compiled,
            root,
            StatementCall.of(root).stop(),
            told,
            supervisor)) {
      while (rows.moveNext()) {
        // Calcite computes a projection, and so fails on one, only when its row is asked for.
        rows.current();
      }
    }
    return profile.get(0);
  }
}
