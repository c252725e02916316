package dev.sieve.rule.subquery;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexVisitorImpl;

/** Finds the uses of correlation variables that a tree or an expression does not itself set. */
final class Variables {
  private Variables() {}

  static List<RexFieldAccess> freeIn(RelNode node) {
    RelNode rel = node instanceof RelSubset subset ? requireNonNull(subset.getOriginal()) : node;
    List<RexFieldAccess> uses = freeIn(Nodes.expressions(rel));
    for (RelNode input : rel.getInputs()) {
      uses.addAll(freeIn(input));
    }
    uses.removeIf(use -> rel.getVariablesSet().contains(variable(use).id));
    return uses;
  }

  static List<RexFieldAccess> freeIn(List<RexNode> expressions) {
    List<RexFieldAccess> uses = new ArrayList<>();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitFieldAccess(RexFieldAccess access) {
        if (access.getReferenceExpr() instanceof RexCorrelVariable) {
          uses.add(access);
        } else {
          access.getReferenceExpr().accept(this);
        }
        return true;
      }

      @Override
      public Boolean visitSubQuery(RexSubQuery subQuery) {
        visitEach(subQuery.operands);
        uses.addAll(freeIn(subQuery.rel));
        return true;
      }
    }.visitEach(expressions);
    return uses;
  }

  static RexCorrelVariable variable(RexFieldAccess use) {
    return (RexCorrelVariable) use.getReferenceExpr();
  }
}
