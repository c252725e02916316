package dev.sieve.logical.context;

import com.google.common.base.Ascii;
import com.google.common.collect.MutableClassToInstanceMap;
import com.google.common.collect.Sets;
import dev.sieve.runtime.pipeline.StopSignal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptListener;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** What the converter, the phases and the rules know in common about one statement. */
public final class PlanningContext {
  private static final int MAX_SUBJECT_LENGTH = 120;

  private final RelOptPlanner planner;
  private final Set<String> declined = new LinkedHashSet<>();
  private final Deque<Runnable> ruleChanges = new ArrayDeque<>();
  private final Set<RelOptRule> withdrawn = new HashSet<>();
  private final Set<Class<?>> listeners = new HashSet<>();
  private final MutableClassToInstanceMap<Object> converterStates =
      MutableClassToInstanceMap.create();
  private StopSignal stop = StopSignal.interruptOnly();
  private UnaryOperator<RelMetadataQuery> metadata = UnaryOperator.identity();
  private List<RelOptRule> implementations = List.of();
  private int spools;
  private boolean convertedBySieve;
  private boolean castsMarked;
  private @Nullable Goal goal;

  private PlanningContext(RelOptPlanner planner) {
    this.planner = planner;
  }

  /**
   * Ties a context to its cluster. A host may have made the cluster and its planner, and this
   * supplier is the one part of them that can be replaced without changing what they do.
   */
  private record Carrier(Supplier<RelMetadataQuery> queries, PlanningContext context)
      implements Supplier<RelMetadataQuery> {
    @Override
    public RelMetadataQuery get() {
      return context.metadata.apply(queries.get());
    }
  }

  /** The context of the statement that a cluster plans. */
  public static PlanningContext of(RelOptCluster cluster) {
    Supplier<RelMetadataQuery> queries = cluster.getMetadataQuerySupplier();
    if (queries instanceof Carrier carrier) {
      return carrier.context();
    }
    PlanningContext context = new PlanningContext(cluster.getPlanner());
    cluster.setMetadataQuerySupplier(new Carrier(queries, context));
    return context;
  }

  /**
   * What the caller of the program asks for.
   *
   * @param callerSeesPlan whether it may rely on an order that it did not ask for, because the plan
   *     promises it
   * @param stockPlanner whether the program and the planner's rules are Calcite's own
   */
  public record Goal(
      RelDataType rowType,
      RelTraitSet traits,
      boolean callerSeesPlan,
      boolean stockPlanner,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    /** Whether the caller may rely on the order of this plan's rows. */
    public boolean needsOrderOf(RelNode plan) {
      return Orders.isOrdered(traits) || (callerSeesPlan && Orders.isOrdered(plan));
    }
  }

  /** Starts a run of the phases. A host may plan several statements in one cluster. */
  public void start(Goal newGoal) {
    goal = newGoal;
  }

  /** What is asked for, or null if a host's own planner runs the rules. */
  public @Nullable Goal goal() {
    return goal;
  }

  /** Notes, for EXPLAIN ANALYZE, that {@code subject} was left to Calcite, and why. */
  public void decline(Object subject, String reason) {
    declined.add(Ascii.truncate(subject.toString(), MAX_SUBJECT_LENGTH, "...") + ": " + reason);
  }

  /** The notes, each once, in the order in which they were made. */
  public List<String> declined() {
    return List.copyOf(declined);
  }

  /** Whether Sieve's converter made the plan, so that its correlation variables can be trusted. */
  public boolean isConvertedBySieve() {
    return convertedBySieve;
  }

  public void markConvertedBySieve() {
    convertedBySieve = true;
  }

  /** Whether each cast to a time that was written has a mark, so that any other is only implied. */
  public boolean hasMarkedCasts() {
    return castsMarked;
  }

  public void markCasts() {
    castsMarked = true;
  }

  /** Names the rules that implement Sieve's logical nodes, before any such node is made. */
  public void implementWith(List<RelOptRule> rules) {
    implementations = rules;
  }

  /** The rules that Sieve's logical nodes give to any planner that meets them. */
  public List<RelOptRule> implementations() {
    return implementations;
  }

  public int nextSpoolNumber() {
    return ++spools;
  }

  /** What the converters of a statement and of its views share. It is not for phases. */
  public <T> T converterState(Class<T> type, Supplier<T> initial) {
    return type.cast(converterStates.computeIfAbsent(type, key -> initial.get()));
  }

  /** Gives the planner a listener, unless it has one of that class. None can be taken back. */
  public void listenOnce(RelOptListener listener) {
    if (listeners.add(listener.getClass())) {
      planner.addListener(listener);
    }
  }

  /** Has each metadata query that the cluster makes from now on pass through a function. */
  public void adaptMetadata(UnaryOperator<RelMetadataQuery> adapter) {
    metadata = adapter;
  }

  /** Has {@link #checkStop} obey a statement's cancel flag and timeout. */
  public void stopOn(StopSignal signal) {
    stop = signal;
  }

  /** Throws if planning must stop. */
  public void checkStop() {
    stop.check();
  }

  /** Takes a rule from the planner until {@link #restoreRules}. Returns whether it had the rule. */
  public boolean withdrawRule(RelOptRule rule) {
    boolean removed = planner.getRules().contains(rule) && planner.removeRule(rule);
    if (removed) {
      withdrawn.add(rule);
      ruleChanges.push(() -> planner.addRule(rule));
    }
    return removed;
  }

  /** Gives the planner a rule until {@link #restoreRules}. */
  public void lendRule(RelOptRule rule) {
    if (planner.addRule(rule)) {
      ruleChanges.push(() -> planner.removeRule(rule));
    }
  }

  /** The rules that the host gave the planner, and those that have been lent to it. */
  public Set<RelOptRule> rules() {
    return Sets.union(Set.copyOf(planner.getRules()), withdrawn);
  }

  /** Leaves the planner with the rules that its host gave it. */
  public void restoreRules() {
    while (!ruleChanges.isEmpty()) {
      ruleChanges.pop().run();
    }
    withdrawn.clear();
  }
}
