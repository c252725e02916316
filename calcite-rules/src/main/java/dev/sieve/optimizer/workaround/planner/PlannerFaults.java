package dev.sieve.optimizer.workaround.planner;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;

/** Applies this package's work-arounds to a plan that is about to meet Calcite's planner. */
public final class PlannerFaults {
  private PlannerFaults() {}

  public static RelNode avoid(RelNode plan, SieveConfig config) {
    PlanningContext context = PlanningContext.of(plan.getCluster());
    if (context.goal() == null) {
      context.listenOnce(new RuleReturn(context));
    }
    for (FaultyRule rule : FaultyRule.values()) {
      rule.avoid(plan, context);
    }
    TypeSafeRule.substitute(context);
    RelNode mended = withoutIdleVariables(new NullTests(Nodes.rex(plan)).applyToTree(plan));
    mended = WindowDigests.distinguish(ConstantGrouping.fold(mended));
    return NestedConjunctions.avoid(new WindowInputs(config).hideOrder(mended), context);
  }

  /** Calcite cannot run a projection that sets a variable for a sub-query that has been folded. */
  private static RelNode withoutIdleVariables(RelNode plan) {
    RelNode rel = Plans.mapInputs(plan, PlannerFaults::withoutIdleVariables);
    return rel instanceof LogicalProject project
            && !project.getVariablesSet().isEmpty()
            && Scalars.subQueries(project.getProjects()).isEmpty()
            && Variables.directlyIn(project.getProjects()).isEmpty()
        ? LogicalProject.create(
            project.getInput(),
            project.getHints(),
            project.getProjects(),
            rel.getRowType(),
            Set.of())
        : rel;
  }
}
