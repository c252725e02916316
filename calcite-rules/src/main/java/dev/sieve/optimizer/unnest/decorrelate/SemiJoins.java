package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterComparison;
import dev.sieve.logical.Scalars;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Restates a semi join as an inner join, through which a correlation of its right input can rise.
 *
 * <pre>
 * SemiJoin(b.v = c.v)                 Join(b.v = c.v)
 *   b                       becomes     b
 *   Filter(c.k = a.k)                   Distinct(v)
 *     c                                   Filter(c.k = a.k)
 *                                           c
 * </pre>
 */
final class SemiJoins {
  private SemiJoins() {}

  /** Joins the distinct right keys instead, if the condition is only equalities. Else null. */
  static @Nullable RelNode asInner(JoinParts join) {
    RexBuilder rex = Nodes.rex(join.node());
    int leftWidth = Nodes.width(join.left());
    List<RexNode> rightKeys = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode condition : join.conditions()) {
      OuterComparison key = key(join, condition);
      if (key == null || !key.selectsOneGroup()) {
        return null;
      }
      conditions.add(
          key.with(rex, new RexInputRef(leftWidth + rightKeys.size(), key.inner().getType())));
      rightKeys.add(RexUtil.shift(key.inner(), -leftWidth));
    }
    if (rightKeys.isEmpty()) {
      return null;
    }
    RelNode distinct =
        Nodes.aggregate(Nodes.project(join.right(), rightKeys), rightKeys.size(), List.of());
    RelNode inner =
        new JoinParts(join.node(), JoinRelType.INNER, conditions)
            .with(join.left(), distinct, conditions);
    return Nodes.project(inner, Nodes.fields(join.left()));
  }

  private static @Nullable OuterComparison key(JoinParts join, RexNode condition) {
    return OuterComparison.of(
        condition,
        side -> !Scalars.inputs(side).isEmpty() && join.isOnRight(Scalars.inputs(side)),
        side -> join.isOnLeft(Scalars.inputs(side)));
  }
}
