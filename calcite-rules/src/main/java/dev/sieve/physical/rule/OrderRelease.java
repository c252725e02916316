package dev.sieve.physical.rule;

import static java.util.Objects.requireNonNull;

import dev.sieve.codegen.SieveRel;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.aggregates.SieveAggregate;
import dev.sieve.physical.joins.SieveHashJoin;
import dev.sieve.physical.sorts.SortRule;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableAggregate;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableMergeUnion;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;

/**
 * Frees the joins of a finished plan from an order on which nothing above them relies, so that they
 * may stream either input, and drops the sorts that served only a merge join that is gone.
 */
public final class OrderRelease {
  public static final Phase PHASE = new Phase("release orders", (plan, config) -> release(plan));

  private OrderRelease() {}

  private static RelNode release(RelNode plan) {
    PlanningContext.Goal goal = requireNonNull(PlanningContext.of(plan.getCluster()).goal());
    return Plans.anyNode(plan, node -> node instanceof Join || node instanceof SieveRel)
        ? visit(plan, goal.needsOrderOf(plan), false)
        : plan;
  }

  private static RelNode visit(RelNode rel, boolean orderNeeded, boolean feedsJoin) {
    if (SortRule.isFullSort(rel) && feedsJoin && !orderNeeded) {
      return visit(rel.getInput(0), false, true);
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

  private static boolean needsOrderOf(RelNode rel, int input, boolean orderNeeded) {
    if (rel instanceof EnumerableHashJoin
        || rel instanceof EnumerableNestedLoopJoin
        || rel instanceof Correlate) {
      return input == 0 && orderNeeded;
    }
    if (passesOrder(rel)) {
      return orderNeeded;
    }
    if (rel instanceof EnumerableAggregate aggregate) {
      return aggregate.getAggCallList().stream().anyMatch(call -> !ignoresOrder(call));
    }
    boolean ignoresOrder =
        (rel instanceof Sort sort && !sort.collation.getFieldCollations().isEmpty())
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
