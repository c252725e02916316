package dev.sieve.optimizer.unnest.decorrelate;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.OuterRow;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Moves the filters of a correlated tree beneath its joins and projections. A correlated equality
 * then sits on the input that it restricts, where it can become a join key.
 *
 * <pre>
 * Filter(b.k = a.k AND b.v = c.v)          Join(b.v = c.v)
 *   Join(true)                    becomes    Filter(b.k = a.k)
 *     b                                        b
 *     c                                      c
 * </pre>
 */
record FilterSink(OuterRow outer) {
  RelNode apply(RelNode rel) {
    return sink(rel, List.of());
  }

  private RelNode sink(RelNode rel, List<RexNode> conditions) {
    if (!outer.isUsedBy(conditions) && !outer.isUsedBy(rel)) {
      return Nodes.filter(rel, conditions);
    }
    if (rel instanceof Filter filter && Scalars.isDeterministic(filter.getCondition())) {
      return sink(filter.getInput(), Scalars.concat(conjuncts(filter.getCondition()), conditions));
    }
    if (rel instanceof Project project
        && !Nodes.readsDocument(project)
        && project.getProjects().stream().allMatch(Scalars::isDeterministic)) {
      List<RexNode> beneath = Scalars.substitute(outer.rex(), conditions, project.getProjects());
      return Nodes.project(
          sink(project.getInput(), beneath), project.getProjects(), project.getRowType());
    }
    JoinParts join = JoinParts.of(rel);
    return join != null
        ? join.filter(conditions, this::sink)
        : Nodes.filter(Plans.mapInputs(rel, this::apply), conditions);
  }

  /** Splits a condition, and with it what all branches of a correlated OR have in common. */
  private List<RexNode> conjuncts(RexNode condition) {
    List<RexNode> conjuncts = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      if (conjunct instanceof RexCall call && outer.isUsedBy(call)) {
        RexNode collapsed = RelOptUtil.collapseExpandedIsNotDistinctFromExpr(call, outer.rex());
        conjuncts.addAll(RelOptUtil.conjunctions(RexUtil.pullFactors(outer.rex(), collapsed)));
      } else {
        conjuncts.add(conjunct);
      }
    }
    return conjuncts;
  }
}
