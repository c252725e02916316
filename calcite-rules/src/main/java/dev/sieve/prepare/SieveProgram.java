package dev.sieve.prepare;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import dev.sieve.SieveConfig;
import dev.sieve.logical.PlanOwnership;
import dev.sieve.logical.context.Orders;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.optimizer.workaround.Mending;
import dev.sieve.physical.rule.OrderUse;
import dev.sieve.physical.rule.OwnNodeRule;
import dev.sieve.prepare.direct.DirectRoute;
import dev.sieve.prepare.direct.StandardPlanning;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.tools.Program;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link Phases} around another program.
 *
 * @param planning takes a logical plan to an Enumerable one, as {@code Programs.standard()} does
 * @param callerSeesPlan whether the caller may rely on an order that it did not ask for, because
 *     the plan promises it
 */
public record SieveProgram(SieveConfig config, Program planning, boolean callerSeesPlan)
    implements Program {
  private static final List<PlanCheck> CHECKS =
      SieveProgram.class.desiredAssertionStatus()
          ? ImmutableList.copyOf(ServiceLoader.load(PlanCheck.class))
          : List.of();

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
    boolean stock =
        planning == StandardPlanning.INSTANCE && StandardPlanning.hasStockRules(rel.getCluster());
    // Calcite has restated the others over a lattice, whatever their joins were.
    List<RelOptMaterialization> trusted =
        views.stream().filter(view -> view.starTable == null).toList();
    PlanningContext.Goal goal =
        new PlanningContext.Goal(
            rel.getRowType(), required, callerSeesPlan, stock, trusted, lattices);
    context.start(goal);
    context.implementWith(OwnNodeRule.RULES);
    try {
      RelNode logical = run(Phases.LOGICAL, rel);
      RelNode direct = leavesNoChoice(logical, goal) ? direct(logical, goal) : null;
      return run(Phases.PHYSICAL, direct != null ? direct : byCalcite(planner, logical, goal));
    } finally {
      context.restoreRules();
    }
  }

  /** Whether Calcite's planner could do no better than the direct route. */
  private boolean leavesNoChoice(RelNode plan, PlanningContext.Goal goal) {
    return goal.stockPlanner()
        && config.lists()
        && PlanOwnership.isSieves(plan, config)
        && !PlanOwnership.mayUseView(plan)
        && !Plans.anyNode(plan, CalcitePlanning::hasHintAgainstRule);
  }

  private @Nullable RelNode direct(RelNode plan, PlanningContext.Goal goal) {
    RelNode physical = DirectRoute.convert(plan, goal.traits(), config);
    if (physical == null) {
      return null;
    }
    boolean sorted = Plans.anyNode(plan, Orders::isSortedTable);
    return checked(
        "direct route",
        plan,
        sorted ? OrderUse.apply(plan, physical, goal.traits(), config) : physical);
  }

  /**
   * Calcite's rules fail on a rare statement. A plan that needs none of them then runs as it is.
   */
  private RelNode byCalcite(RelOptPlanner planner, RelNode plan, PlanningContext.Goal goal) {
    RelNode mended = run(List.of(Mending.BEFORE_CALCITE), plan);
    RelNode physical;
    try {
      physical =
          new CalcitePlanning(config, planning)
              .run(planner, mended, goal.traits(), goal.views(), List.of());
    } catch (RuntimeException | AssertionError failure) {
      PlanningContext context = PlanningContext.of(plan.getCluster());
      context.checkStop();
      boolean mayRun =
          PlanOwnership.isSieves(plan, config) || !Plans.anyNode(plan, SieveProgram::isProduct);
      RelNode direct = goal.stockPlanner() && mayRun ? direct(plan, goal) : null;
      if (direct == null) {
        throw failure;
      }
      CHECKS.forEach(check -> check.beforeFallBack(failure));
      context.decline(
          "planning",
          "the plan runs without its rules, which failed with "
              + Throwables.getRootCause(failure).toString().lines().findFirst().orElse(""));
      return direct;
    }
    return checked(
        "Calcite's planner", mended, OrderUse.apply(plan, physical, goal.traits(), config));
  }

  /** A join that still waits for its condition, and might never end without it. */
  private static boolean isProduct(RelNode rel) {
    return rel instanceof Join join && join.getCondition().isAlwaysTrue();
  }

  private RelNode run(List<Phase> phases, RelNode rel) {
    PlanningContext context = PlanningContext.of(rel.getCluster());
    RelNode plan = rel;
    for (Phase phase : phases) {
      context.checkStop();
      plan = checked(phase.name(), plan, phase.rewrite().apply(plan, config));
    }
    return plan;
  }

  private static RelNode checked(String phase, RelNode before, RelNode after) {
    CHECKS.forEach(check -> check.afterPhase(phase, before, after));
    return after;
  }
}
