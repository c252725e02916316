package dev.sieve.prepare;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.physical.rule.OrderRelease;
import dev.sieve.physical.rule.OwnNodeRule;
import java.util.List;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.Program;

/**
 * Runs the {@link Phases} around another program.
 *
 * @param planning takes a logical plan to an Enumerable one, as {@code Programs.standard()} does
 * @param callerSeesPlan whether the caller may rely on an order that it did not ask for, because
 *     the plan promises it
 */
public record SieveProgram(SieveConfig config, Program planning, boolean callerSeesPlan)
    implements Program {

  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode rel,
      RelTraitSet required,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    if (!config.enabled()) {
      return planning.run(planner, rel, required, views, lattices);
    }
    PlanningContext context = PlanningContext.of(rel.getCluster());
    context.start(new PlanningContext.Goal(required, callerSeesPlan, views, lattices));
    context.implementWith(OwnNodeRule.RULES);
    try {
      RelNode logical = run(Phases.LOGICAL, rel, context);
      OrderRelease.noteLimits(logical);
      RelNode enumerable =
          new CalcitePlanning(config, planning).run(planner, logical, required, views, lattices);
      return run(Phases.PHYSICAL, enumerable, context);
    } finally {
      context.restoreRules();
    }
  }

  private RelNode run(List<Phase> phases, RelNode rel, PlanningContext context) {
    RelNode plan = rel;
    for (Phase phase : phases) {
      context.checkStop();
      plan = phase.rewrite().apply(plan, config);
    }
    return plan;
  }
}
