package dev.sieve.logical;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.stream.Delta;

/** Decides whether Sieve or Calcite's planner places a statement's filters and orders its joins. */
public final class PlanOwnership {
  /**
   * Calcite's search through so few joins is quick, and finds every use of a view that stock does.
   */
  private static final int FEW_JOINS = 2;

  private PlanOwnership() {}

  /** Whether Sieve does. */
  public static boolean isSieves(RelNode plan, SieveConfig config) {
    return config.joinOrder()
        && (needsNoRules(plan) || combinesRows(plan))
        && !Plans.anyNode(plan, Delta.class::isInstance)
        && !(mayUseView(plan) && RelOptUtil.countJoins(plan) <= FEW_JOINS);
  }

  /** Whether a materialised view has a table in common with the plan. */
  public static boolean mayUseView(RelNode plan) {
    PlanningContext.Goal goal = PlanningContext.of(plan.getCluster()).goal();
    if (goal == null || goal.views().isEmpty()) {
      return false;
    }
    Set<List<String>> tables = tables(plan);
    return goal.views().stream()
        .anyMatch(view -> !Collections.disjoint(tables, tables(view.queryRel)));
  }

  private static Set<List<String>> tables(RelNode plan) {
    return RelOptUtil.findAllTables(plan).stream()
        .map(RelOptTable::getQualifiedName)
        .collect(Collectors.toSet());
  }

  /** Whether neither a host nor an adapter has rules for the plan. */
  private static boolean needsNoRules(RelNode plan) {
    PlanningContext.Goal goal = PlanningContext.of(plan.getCluster()).goal();
    return goal != null && goal.stockPlanner() && Sources.isPlain(plan);
  }

  /** Whether the plan joins, groups or unites rows. */
  private static boolean combinesRows(RelNode plan) {
    return Nodes.any(plan, node -> node.getInputs().size() > 1 || node instanceof Aggregate);
  }
}
