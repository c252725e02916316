package dev.sieve.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** One view of Calcite's joins and of {@link SubQueryJoin}, to take them apart and rebuild them. */
public record JoinParts(RelNode node, JoinRelType type, List<RexNode> conditions) {
  public static @Nullable JoinParts of(RelNode rel) {
    if (rel instanceof SubQueryJoin join) {
      return new JoinParts(rel, join.type(), RelOptUtil.conjunctions(join.condition()));
    }
    return rel instanceof LogicalJoin join
        ? new JoinParts(rel, join.getJoinType(), RelOptUtil.conjunctions(join.getCondition()))
        : null;
  }

  /** Returns the fields that a condition of a join of the two inputs refers to. */
  public static List<RexNode> pairFields(RelNode left, RelNode right) {
    return Scalars.concat(
        Nodes.fields(left), RexUtil.shift(Nodes.fields(right), Nodes.width(left)));
  }

  public RelNode left() {
    return node.getInput(0);
  }

  public RelNode right() {
    return node.getInput(1);
  }

  /** Makes a join of the same class and type. */
  public RelNode with(RelNode left, RelNode right, List<RexNode> newConditions) {
    RexNode condition = Scalars.and(Nodes.rex(node), newConditions);
    return node instanceof SubQueryJoin join
        ? new SubQueryJoin(left, right, type, condition, join.config())
        : LogicalJoin.create(left, right, ((Join) node).getHints(), condition, Set.of(), type);
  }

  public boolean isOnLeft(ImmutableBitSet fields) {
    return fields.length() <= Nodes.width(left());
  }

  public boolean isOnRight(ImmutableBitSet fields) {
    return fields.isEmpty() || fields.nextSetBit(0) >= Nodes.width(left());
  }

  /**
   * Applies deterministic conditions to the join's result, each as early as it can be. {@code
   * filter} applies conditions to an input.
   */
  public RelNode filter(List<RexNode> above, BiFunction<RelNode, List<RexNode>, RelNode> filter) {
    boolean inner =
        type == JoinRelType.INNER && conditions.stream().allMatch(Scalars::isDeterministic);
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode condition : inner ? Scalars.concat(conditions, above) : above) {
      ImmutableBitSet fields = Scalars.inputs(condition);
      if (isOnLeft(fields) && type.canPushLeftFromAbove()) {
        onLeft.add(condition);
      } else if (isOnRight(fields) && type.canPushRightFromAbove()) {
        onRight.add(RexUtil.shift(condition, -Nodes.width(left())));
      } else {
        rest.add(condition);
      }
    }
    RelNode join =
        with(
            filter.apply(left(), onLeft),
            filter.apply(right(), onRight),
            inner ? rest : conditions);
    return inner ? join : Nodes.filter(join, rest);
  }

  /**
   * Whether the join may change places with filters and other joins. A hint asks for the join as it
   * was written, and a sub-query's join with constant rows is there to hide its input from Calcite.
   */
  public boolean isMovable() {
    boolean pinned =
        node instanceof Join join
            ? !join.getHints().isEmpty()
            : conditions.isEmpty() && node.getInputs().stream().anyMatch(Values.class::isInstance);
    return !pinned && Nodes.isMovable(node);
  }
}
