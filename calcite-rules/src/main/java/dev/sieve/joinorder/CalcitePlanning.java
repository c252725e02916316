package dev.sieve.joinorder;

import dev.sieve.SieveConfig;
import dev.sieve.plan.Orders;
import dev.sieve.plan.PlanningContext;
import dev.sieve.plan.Plans;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.tools.Program;

/** Runs Calcite's planner, without the rules whose search Sieve has no use for. */
public record CalcitePlanning(SieveConfig config, Program planning) implements Program {
  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode plan,
      RelTraitSet required,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    // Volcano likes merge joins over full sorts, and spends most of its time weighing them.
    if (config.joins()
        && Plans.anyNode(plan, node -> node instanceof Join)
        && !Plans.anyNode(plan, node -> node instanceof TableScan && Orders.isOrdered(node))
        && planner.getRules().contains(EnumerableRules.ENUMERABLE_JOIN_RULE)) {
      PlanningContext.of(plan.getCluster())
          .withdrawRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    }
    return new MaterializedParts(planning).run(planner, plan, required, views, lattices);
  }
}
