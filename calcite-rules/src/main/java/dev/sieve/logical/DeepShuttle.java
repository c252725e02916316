package dev.sieve.logical;

import dev.sieve.plan.Plans;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;

/** A shuttle that also visits every expression of every node beneath a sub-query. */
public class DeepShuttle extends RexShuttle {
  /** Returns the tree with this shuttle applied to all of its expressions. */
  public final RelNode applyToTree(RelNode rel) {
    RelNode node = Plans.mapInputs(rel, this::applyToTree);
    if (!(node instanceof Filter filter)) {
      return node.accept(this);
    }
    // A filter refuses a condition that is a cast for nullability alone.
    RexNode condition =
        RexUtil.removeNullabilityCast(
            node.getCluster().getTypeFactory(), filter.getCondition().accept(this));
    return condition.equals(filter.getCondition())
        ? filter
        : filter.copy(filter.getTraitSet(), filter.getInput(), condition);
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subQuery) {
    RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subQuery);
    RelNode rel = applyToTree(visited.rel);
    return rel == visited.rel ? visited : visited.clone(rel);
  }
}
