package dev.sieve.rule;

import dev.sieve.rel.Orders;
import dev.sieve.rel.SieveAggregate;
import dev.sieve.rel.SieveHashJoin;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableAggregate;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableMergeUnion;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;

/**
 * Frees the joins of a finished plan from an order on which nothing above them relies, so that they
 * may stream either input, and drops the sorts that served only a merge join that is gone.
 */
final class OrderRelease {
  private final boolean sortedLimits;

  /**
   * A physical limit does not say whether it had an ORDER BY. {@code sortedLimits} is whether any
   * may.
   */
  OrderRelease(boolean sortedLimits) {
    this.sortedLimits = sortedLimits;
  }

  /** Rewrites a plan, whose own order matters if {@code orderNeeded}. */
  RelNode apply(RelNode rel, boolean orderNeeded) {
    return visit(rel, orderNeeded, false);
  }

  private RelNode visit(RelNode rel, boolean orderNeeded, boolean feedsJoin) {
    if (rel instanceof EnumerableSort sort
        && feedsJoin
        && !orderNeeded
        && sort.fetch == null
        && sort.offset == null) {
      return visit(sort.getInput(), false, true);
    }
    if (!(rel instanceof EnumerableRel)) {
      return rel;
    }
    boolean join = rel instanceof SieveHashJoin;
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : rel.getInputs()) {
      boolean needed = needsOrderOf(rel, inputs.size(), orderNeeded) && Orders.isOrdered(input);
      inputs.add(visit(input, needed, join || (feedsJoin && passesOrder(rel))));
    }
    boolean changed = !inputs.equals(rel.getInputs());
    RelTraitSet traits =
        !orderNeeded && passesOrder(rel)
            ? rel.getTraitSet().replace(RelCollations.EMPTY)
            : rel.getTraitSet();
    RelNode result = changed ? rel.copy(traits, inputs) : rel;
    return !orderNeeded && result instanceof SieveHashJoin sieve ? sieve.inAnyOrder() : result;
  }

  private boolean needsOrderOf(RelNode rel, int input, boolean orderNeeded) {
    if (rel instanceof EnumerableHashJoin
        || rel instanceof EnumerableNestedLoopJoin
        || rel instanceof Correlate) {
      return input == 0 && orderNeeded;
    }
    if (passesOrder(rel)) {
      return orderNeeded;
    }
    if (rel instanceof EnumerableLimit) {
      return orderNeeded || sortedLimits;
    }
    if (rel instanceof EnumerableAggregate aggregate) {
      return aggregate.getAggCallList().stream().anyMatch(call -> !ignoresOrder(call));
    }
    boolean ignoresOrder =
        rel instanceof Sort
            || rel instanceof SieveAggregate
            || (rel instanceof SetOp && !(rel instanceof EnumerableMergeUnion));
    return !ignoresOrder;
  }

  private static boolean ignoresOrder(AggregateCall call) {
    return switch (call.getAggregation().getKind()) {
      case COUNT,
          SUM,
          SUM0,
          MIN,
          MAX,
          AVG,
          GROUPING,
          LITERAL_AGG,
          SINGLE_VALUE,
          BIT_AND,
          BIT_OR,
          BIT_XOR ->
          true;
      default -> false;
    };
  }

  private static boolean passesOrder(RelNode rel) {
    return rel instanceof Calc || rel instanceof Filter || rel instanceof Project;
  }
}
