package dev.sieve.pushdown;

import dev.sieve.logical.Fallibility;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSimplify;
import org.apache.calcite.rex.RexUtil;

/** Settles a condition in which constants have taken the place of columns. */
final class ConstantConditions {
  private ConstantConditions() {}

  /** TRUE or FALSE if the condition is that for every row of the node, and else the condition. */
  static RexNode fold(RelNode rel, RexNode condition) {
    if (!Scalars.inputs(condition).isEmpty() || !Fallibility.isHarmless(condition)) {
      return condition;
    }
    RexNode folded =
        new RexSimplify(Nodes.rex(rel), RelOptPredicateList.EMPTY, RexUtil.EXECUTOR)
            .simplifyUnknownAsFalse(condition);
    return folded.isAlwaysTrue() || folded.isAlwaysFalse() ? folded : condition;
  }
}
