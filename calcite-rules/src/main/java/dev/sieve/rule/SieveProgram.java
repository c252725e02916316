package dev.sieve.rule;

import com.google.common.collect.ImmutableList;
import dev.sieve.SieveConfig;
import dev.sieve.rel.Orders;
import dev.sieve.rel.SieveHashJoin;
import dev.sieve.rel.codegen.SieveRel;
import dev.sieve.rule.list.ListRules;
import dev.sieve.rule.subquery.SubQueryRules;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.Program;

/**
 * Runs Sieve's rules around another program. The logical ones go first, before Calcite expands
 * lists and sub-queries its own way. The physical ones go last, and so see only what the adapters
 * have not taken.
 *
 * @param planning takes a logical plan to an Enumerable one, as {@code Programs.standard()} does
 * @param callerSeesPlan whether the caller may rely on an order that it did not ask for, because
 *     the plan promises it
 */
public record SieveProgram(SieveConfig config, Program planning, boolean callerSeesPlan)
    implements Program {
  /** The rules that work on an Enumerable plan, other than those for lists. */
  public static List<RelOptRule> physicalRules(SieveConfig config) {
    return ImmutableList.<RelOptRule>builder()
        .addAll(ArrowRules.physical(config))
        .add(HashJoinRule.of(config), BatchRule.of(config))
        .build();
  }

  @Override
  public RelNode run(
      RelOptPlanner planner,
      RelNode rel,
      RelTraitSet required,
      List<RelOptMaterialization> materializations,
      List<RelOptLattice> lattices) {
    if (!config.enabled()) {
      return planning.run(planner, rel, required, materializations, lattices);
    }
    RelNode plan = ListRules.beforePlanning(rel, config);

    if (Plans.anyNode(plan, node -> node instanceof Join)
        && Plans.anyNode(plan, OrFactorRule::appliesTo)) {
      plan = Plans.apply(plan, List.of(OrFactorRule.of(config)));
    }
    plan = SubQueryRules.beforePlanning(plan, config);
    boolean sortedLimits = Plans.anyNode(plan, node -> isSortedLimit(node) || hasSubQuery(node));
    plan = planWithoutSortingMerges(planner, plan, required, materializations, lattices);
    plan = ListRules.afterPlanning(plan, config);
    if (Plans.anyNode(plan, SieveProgram::concernsSieve)) {
      plan = Plans.apply(plan, physicalRules(config));
      if (Plans.anyNode(plan, SieveHashJoin.class::isInstance)
          && Plans.anyNode(plan, GroupedFilterRule::appliesTo)) {
        plan = Plans.apply(plan, List.of(GroupedFilterRule.of(config), BatchRule.of(config)));
      }
      HashJoinRule.noteDeclined(plan, config);
      plan =
          new OrderRelease(sortedLimits)
              .apply(
                  plan, Orders.isOrdered(required) || (callerSeesPlan && Orders.isOrdered(plan)));
    }
    return plan;
  }

  /**
   * Volcano likes merge joins over full sorts, and spends most of its time weighing them. So it may
   * consider merge joins only if some table is sorted.
   */
  private RelNode planWithoutSortingMerges(
      RelOptPlanner planner,
      RelNode plan,
      RelTraitSet required,
      List<RelOptMaterialization> materializations,
      List<RelOptLattice> lattices) {
    RelOptRule merge = EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE;
    boolean removed =
        config.joins()
            && Plans.anyNode(plan, node -> node instanceof Join)
            && !Plans.anyNode(plan, node -> node instanceof TableScan && Orders.isOrdered(node))
            && planner.getRules().contains(EnumerableRules.ENUMERABLE_JOIN_RULE)
            && planner.removeRule(merge);
    try {
      return planning.run(planner, plan, required, materializations, lattices);
    } finally {
      if (removed) {
        planner.addRule(merge);
      }
    }
  }

  private static boolean isSortedLimit(RelNode rel) {
    return rel instanceof Sort sort
        && !sort.collation.getFieldCollations().isEmpty()
        && (sort.fetch != null || sort.offset != null);
  }

  private static boolean hasSubQuery(RelNode rel) {
    return (rel instanceof Filter filter && RexUtil.SubQueryFinder.containsSubQuery(filter))
        || (rel instanceof Project project && RexUtil.SubQueryFinder.containsSubQuery(project))
        || (rel instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join));
  }

  private static boolean concernsSieve(RelNode rel) {
    return rel instanceof Join
        || rel instanceof SieveRel
        || BatchRule.needsSieve(rel)
        || ArrowRules.appliesTo(rel);
  }
}
