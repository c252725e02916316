package dev.sieve.prepare.direct;

import dev.sieve.logical.context.PlanningContext;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;

/**
 * Calcite's standard program, as a value that Sieve can recognise. Any other program is a host's,
 * and always runs.
 */
public enum StandardPlanning implements Program {
  INSTANCE;

  /** The rules that Calcite gives a planner. */
  private static final Set<RelOptRule> STOCK_RULES = stockRules();

  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode rel,
      RelTraitSet required,
      List<RelOptMaterialization> views,
      List<RelOptLattice> lattices) {
    return Programs.standard().run(planner, rel, required, views, lattices);
  }

  /** Whether no host has given the planner a rule, or taken from it one that implements a node. */
  public static boolean hasStockRules(RelOptCluster cluster) {
    RelOptPlanner planner = cluster.getPlanner();
    if (!(planner instanceof VolcanoPlanner volcano)
        || planner.getClass() != VolcanoPlanner.class) {
      return false;
    }
    Set<RelOptRule> rules = PlanningContext.of(cluster).rules();
    return rules.containsAll(EnumerableRules.ENUMERABLE_RULES)
        && EnumerableRules.ENUMERABLE_RULES.stream().noneMatch(volcano::isRuleExcluded)
        && rules.stream().allMatch(rule -> STOCK_RULES.contains(rule) || isSieves(rule));
  }

  private static boolean isSieves(RelOptRule rule) {
    return rule.getClass().getPackageName().startsWith("dev.sieve.")
        && rule.toString().startsWith("Sieve");
  }

  private static Set<RelOptRule> stockRules() {
    RelOptPlanner planner = new VolcanoPlanner();
    RelOptUtil.registerDefaultRules(planner, true, false);
    return Set.copyOf(planner.getRules());
  }
}
