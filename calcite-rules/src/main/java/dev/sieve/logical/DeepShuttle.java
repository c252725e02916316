package dev.sieve.logical;

import dev.sieve.logical.context.Plans;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** A shuttle that also visits every expression of every node beneath a sub-query. */
public class DeepShuttle extends RexShuttle {
  /** Returns the tree with this shuttle applied to all of its expressions. */
  public final RelNode applyToTree(RelNode rel) {
    return Nodes.accept(Plans.mapInputs(rel, this::applyToTree), this);
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subQuery) {
    RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subQuery);
    RelNode rel = applyToTree(visited.rel);
    return rel == visited.rel ? visited : visited.clone(rel);
  }
}
