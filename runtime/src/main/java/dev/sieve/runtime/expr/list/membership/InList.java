package dev.sieve.runtime.expr.list.membership;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.ScalarFunction;
import dev.sieve.runtime.expr.list.Deferred;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.Parameter;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.set.Strategy;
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
  private final @Nullable Strategy forced;
  private final @Nullable Membership shared;

  public InList(Items items, boolean negated, @Nullable Strategy forced) {
    this(items, negated, forced, items.isConstant() ? Membership.of(items, forced) : null);
  }

  private InList(
      Items items, boolean negated, @Nullable Strategy forced, @Nullable Membership shared) {
    this.items = items;
    this.negated = negated;
    this.forced = forced;
    this.shared = shared;
  }

  /** NOT of this list, on the same set. */
  public InList negate() {
    return new InList(items, !negated, forced, shared);
  }

  /** The same test on other items. */
  public InList withItems(Items others) {
    return new InList(others, negated, forced);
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
    return new OnColumns(this, columns, nodeId);
  }

  /** A list as a condition. */
  public record OnColumns(InList list, List<Integer> columns, int nodeId) implements Condition {
    @Override
    public Supplier<Evaluator> open(Context context) {
      return () -> {
        Supplier<Evaluator> evaluator =
            Suppliers.memoize(() -> list.open(context, nodeId).newEvaluator(columns));
        return (batch, truth) -> {
          evaluator.get().evaluate(batch, truth);
          if (list.negated) {
            Truth.not(truth, batch.size());
          }
        };
      };
    }

    @Override
    public @Nullable ValueTest valueTest(Context context) {
      return columns.size() == 1 ? list.valueTest(context, columns.get(0), nodeId) : null;
    }
  }

  /**
   * An expression among the items may fail, which it must not unless a row gets as far as the list.
   */
  private @Nullable ValueTest valueTest(Context context, int column, int nodeId) {
    if (!items.isConstant()
        && items.values().stream()
            .anyMatch(item -> item instanceof Deferred && !(item instanceof Parameter))) {
      return null;
    }
    if (!(open(context, nodeId) instanceof ValueMembership values)) {
      return null;
    }
    byte wanted = negated ? Truth.FALSE : Truth.TRUE;
    return new ValueTest(column, value -> values.testValue(value) == wanted);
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
      return Membership.of(bound, forced);
    } catch (OutOfMemoryError e) {
      throw context.execution().memory().heapIsFull(e);
    }
  }
}
