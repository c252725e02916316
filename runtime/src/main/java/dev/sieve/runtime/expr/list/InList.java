package dev.sieve.runtime.expr.list;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.ScalarFunction;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.vector.Truth;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code key [NOT] IN (items)} in a prepared plan.
 *
 * <p>The set of constant items is built once, and all executions share it. Otherwise each execution
 * builds its own, when the first row needs it. Either way it counts against that execution's
 * memory.
 */
public final class InList {
  /** The strategy of a list whose items are not known before it runs. */
  private static final String PER_EXECUTION = "PER_EXECUTION";

  /** About the least heap that a value takes while its set is built. */
  private static final int BYTES_TO_BUILD = 32;

  private final Items items;
  private final boolean negated;
  private final SetOptions options;
  private final @Nullable Membership shared;

  public InList(Items items, boolean negated, SetOptions options) {
    this(items, negated, options, items.isConstant() ? Membership.of(items, options) : null);
  }

  private InList(Items items, boolean negated, SetOptions options, @Nullable Membership shared) {
    this.items = items;
    this.negated = negated;
    this.options = options;
    this.shared = shared;
  }

  /** NOT of this list, on the same set. */
  public InList negate() {
    return new InList(items, !negated, options, shared);
  }

  /** The same test on other items. */
  public InList withItems(Items others) {
    return new InList(others, negated, options);
  }

  public Items items() {
    return items;
  }

  public boolean negated() {
    return negated;
  }

  /** The name of the set's representation. */
  public String strategy() {
    return shared == null ? PER_EXECUTION : shared.strategy();
  }

  /** This list, for keys that lie in buffers. */
  public InList columnar() {
    boolean differs =
        items.domains().stream()
            .anyMatch(
                d ->
                    d instanceof TextDomain
                        || d instanceof BinaryDomain
                        || d instanceof UuidDomain);
    return differs ? new InList(items, negated, new SetOptions(options.forced(), true)) : this;
  }

  /** The list as a function of the key's fields. The node with this id reports its strategy. */
  public ScalarFunction.Factory function(int nodeId) {
    return context -> {
      Supplier<Membership> membership = Suppliers.memoize(() -> open(context, nodeId));
      return key -> {
        byte truth = membership.get().test(key);
        return Truth.toBoolean(negated ? Truth.not(truth) : truth);
      };
    };
  }

  /** The list as a condition over batches that have the key's fields in these columns. */
  public Condition condition(List<Integer> columns, int nodeId) {
    return context ->
        () -> {
          Supplier<Condition.Evaluator> evaluator =
              Suppliers.memoize(() -> open(context, nodeId).newEvaluator(columns));
          return (batch, truth) -> {
            evaluator.get().evaluate(batch, truth);
            if (negated) {
              Truth.not(truth, batch.size());
            }
          };
        };
  }

  private Membership open(Context context, int nodeId) {
    Membership membership = membership(context);
    context.execution().stats(nodeId).record(NodeStats.Choice.STRATEGY, membership.strategy());
    return membership;
  }

  private Membership membership(Context context) {
    Execution execution = context.execution();
    return execution.memoize(
        this,
        Membership.class,
        () -> {
          MemoryBudget.Reservation memory = execution.memory().reserve();
          execution.track(memory);
          Membership membership = shared == null ? build(context, memory) : shared;
          memory.resize(membership.bytes());
          return membership.open(execution);
        });
  }

  private Membership build(Context context, MemoryBudget.Reservation memory) {
    try {
      Items bound = items.bind(context.variables());
      memory.resize((long) bound.values().size() * BYTES_TO_BUILD);
      context.execution().checkStop();
      return Membership.of(bound, options);
    } catch (OutOfMemoryError e) {
      throw context.execution().memory().heapIsFull(e);
    }
  }
}
