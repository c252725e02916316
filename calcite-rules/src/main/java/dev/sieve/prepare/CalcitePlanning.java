package dev.sieve.prepare;

import dev.sieve.SieveConfig;
import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.optimizer.views.MaterializedParts;
import dev.sieve.physical.aggregates.AggregatePlanning;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.JoinPushThroughJoinRule;
import org.apache.calcite.tools.Program;

/** Runs Calcite's planner, without the rules whose search Sieve has no use for. */
record CalcitePlanning(SieveConfig config, Program planning) implements Program {
  private static final List<RelOptRule> JOIN_SEARCH =
      List.of(
          CoreRules.JOIN_COMMUTE,
          CoreRules.JOIN_ASSOCIATE,
          JoinPushThroughJoinRule.LEFT,
          JoinPushThroughJoinRule.RIGHT,
          CoreRules.AGGREGATE_JOIN_TRANSPOSE,
          CoreRules.PROJECT_TO_SEMI_JOIN,
          CoreRules.JOIN_TO_SEMI_JOIN,
          CoreRules.JOIN_ON_UNIQUE_TO_SEMI_JOIN);

  /** These would take a condition past its guard. */
  private static final List<RelOptRule> FILTER_PLACEMENT =
      List.of(
          CoreRules.FILTER_INTO_JOIN,
          CoreRules.JOIN_CONDITION_PUSH,
          CoreRules.FILTER_AGGREGATE_TRANSPOSE);

  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode plan,
      RelTraitSet required,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    PlanningContext context = PlanningContext.of(plan.getCluster());
    // Volcano likes merge joins over full sorts, and spends most of its time weighing them.
    if (config.joins()
        && Plans.anyNode(plan, node -> node instanceof Join)
        && !Plans.anyNode(plan, CalcitePlanning::hasHintAgainstRule)
        && planner.getRules().contains(EnumerableRules.ENUMERABLE_JOIN_RULE)) {
      context.withdrawRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    }
    if (PlanOwnership.isSieves(plan, config)) {
      JOIN_SEARCH.forEach(context::withdrawRule);
      if (!PlanOwnership.mayUseView(plan)
          && !Nodes.any(plan, CalcitePlanning::hasUnplacedConditions)) {
        FILTER_PLACEMENT.forEach(context::withdrawRule);
      }
    }
    AggregatePlanning.prepare(plan, config);
    return new MaterializedParts(planning).run(planner, plan, required, views, lattices);
  }

  /** Whether a hint forbids one of Calcite's ways to implement a node. */
  static boolean hasHintAgainstRule(RelNode rel) {
    return rel instanceof Hintable hinted
        && !hinted.getHints().isEmpty()
        && EnumerableRules.ENUMERABLE_RULES.stream()
            .anyMatch(rule -> rel.getCluster().getHintStrategies().isRuleExcluded(hinted, rule));
  }

  /**
   * Whether Calcite has yet to make joins of the node, or Sieve could not move conditions past it.
   */
  private static boolean hasUnplacedConditions(RelNode rel) {
    JoinParts join = JoinParts.of(rel);
    return rel instanceof Correlate
        || (rel instanceof Join && (join == null || !join.isMovable()))
        || !Scalars.subQueries(Nodes.expressions(rel)).isEmpty();
  }
}
