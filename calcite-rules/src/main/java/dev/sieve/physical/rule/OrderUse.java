package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Plans;
import dev.sieve.physical.joins.JoinCondition;
import dev.sieve.physical.joins.SortedInputs;
import dev.sieve.physical.sorts.KnownOrder;
import dev.sieve.physical.sorts.SortRule;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableHashJoin;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableMergeJoin;
import org.apache.calcite.adapter.enumerable.EnumerableMergeUnion;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableSort;
import org.apache.calcite.adapter.enumerable.EnumerableSortedAggregate;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.Converter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinInfo;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.stream.Delta;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Makes a physical plan rely on each {@link KnownOrder}, and on no other. A sort of sorted rows
 * goes, and sorted tables are joined by a merge. Where Calcite's planner has relied on an order
 * that is not known, the sort comes back, or the join hashes.
 *
 * @param limitsSorted whether the statement has a limit with an ORDER BY. Calcite's limit does not
 *     say whether it needs the order in its traits
 */
public record OrderUse(SieveConfig config, boolean limitsSorted) {
  /** A stream cannot be sorted, so it has only the order that Calcite derives. */
  public static RelNode apply(
      RelNode logical, RelNode physical, RelTraitSet required, SieveConfig config) {
    if (Plans.anyNode(logical, Delta.class::isInstance)) {
      return physical;
    }
    boolean limitsSorted =
        Plans.anyNode(
            logical,
            rel ->
                rel instanceof Sort sort
                    && Nodes.isLimit(sort)
                    && !sort.collation.getKeys().isEmpty());
    return sorted(new OrderUse(config, limitsSorted).visit(physical), required);
  }

  private RelNode visit(RelNode rel) {
    if (!(rel instanceof EnumerableRel) || rel instanceof Converter) {
      return rel;
    }
    List<RelNode> inputs = rel.getInputs().stream().map(input -> asNeededBy(rel, input)).toList();
    if (rel instanceof EnumerableMergeJoin join) {
      Join merge = merge(join, inputs);
      return merge != null
          ? merge
          : EnumerableHashJoin.create(
              inputs.get(0),
              inputs.get(1),
              join.getCondition(),
              join.getVariablesSet(),
              join.getJoinType());
    } else if (rel instanceof EnumerableHashJoin join
        && (join.getJoinType() == JoinRelType.INNER || join.getJoinType() == JoinRelType.LEFT)) {
      Join merge = merge(join, inputs);
      if (merge != null && SortedInputs.canMerge(merge, JoinCondition.of(merge))) {
        return merge;
      }
    } else if (rel instanceof Sort sort && !sort.collation.getKeys().isEmpty()) {
      RelNode input = KnownOrder.trace(inputs.get(0), sort.collation);
      if (input != null) {
        return SortRule.limitOnly(sort, input, config);
      }
    }
    return Plans.withInputs(rel, inputs);
  }

  private RelNode asNeededBy(RelNode rel, RelNode input) {
    if (rel instanceof EnumerableMergeUnion || (rel instanceof EnumerableLimit && limitsSorted)) {
      return sorted(visit(input), rel.getTraitSet());
    }
    return rel instanceof EnumerableSortedAggregate
        ? sorted(visit(input), input.getTraitSet())
        : visit(input);
  }

  private static RelNode sorted(RelNode rel, RelTraitSet wanted) {
    if (!Orders.isOrdered(wanted) || !(rel instanceof EnumerableRel)) {
      return rel;
    }
    RelCollation order = Orders.of(wanted).get(0);
    RelNode known = KnownOrder.trace(rel, order);
    return known != null ? known : EnumerableSort.create(rel, order, null, null);
  }

  /** A merge join, if both inputs are known to be sorted by their keys. */
  private static @Nullable Join merge(Join join, List<RelNode> inputs) {
    JoinInfo keys =
        JoinInfo.createWithStrictEquality(inputs.get(0), inputs.get(1), join.getCondition());
    if (keys.leftKeys.isEmpty()
        || !join.getVariablesSet().isEmpty()
        || !Util.isDistinct(keys.leftKeys)
        || !Util.isDistinct(keys.rightKeys)) {
      return null;
    }
    RelCollation order = RelCollations.of(keys.leftKeys);
    RelNode left = KnownOrder.trace(inputs.get(0), order);
    RelNode right = KnownOrder.trace(inputs.get(1), RelCollations.of(keys.rightKeys));
    if (left == null || right == null) {
      return null;
    }
    // Calcite's factory would derive the traits, and only a subclass may give them.
    RelTraitSet traits = join.getTraitSet().replace(order);
    return new EnumerableMergeJoin(
        join.getCluster(),
        traits,
        left,
        right,
        join.getCondition(),
        Set.of(),
        join.getJoinType()) {}.copy(traits, List.of(left, right));
  }
}
