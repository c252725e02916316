package dev.sieve.optimizer.unnest;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.optimizer.pushdown.UnusedColumns;
import dev.sieve.optimizer.workaround.Mending;
import dev.sieve.physical.rule.OwnNodeRule;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.Converter;

/**
 * Does for a whole subtree what {@link SubQueryRules#UNNEST} and the work-arounds do for a
 * statement.
 */
final class SubQueryToJoinRule extends RelRule<RuleConfig> {
  private SubQueryToJoinRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(
            RelNode.class, "SieveSubQueryToJoinRule", sieve, SubQueryToJoinRule::new)
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rel = call.rel(0);
    if (rel.getConvention() != Convention.NONE || rel instanceof Converter) {
      return;
    }
    RelNode tree = unwrap(rel);
    // Beneath the root, a variable that the tree does not set may be an ancestor's.
    RelNode root = call.getPlanner().getRoot();
    if ((root == null || root.stripped() != rel) && !Variables.freeIn(tree).isEmpty()) {
      return;
    }
    RelNode rewritten = rewrite(tree);
    if (rewritten != tree) {
      call.transformTo(rewritten);
    }
  }

  /** Volcano's subsets stay as they are: the rule meets the nodes in them in their own turn. */
  private static RelNode unwrap(RelNode rel) {
    return Plans.mapInputs(
        rel instanceof HepRelVertex ? rel.stripped() : rel, SubQueryToJoinRule::unwrap);
  }

  private RelNode rewrite(RelNode tree) {
    if (!SubQueryRules.takesOver(tree, config.sieve())) {
      return Nodes.any(tree, Unnester::isDependent) ? tree : Mending.expressions(tree);
    }
    PlanningContext.of(tree.getCluster()).implementWith(OwnNodeRule.RULES);
    RelNode mended = Mending.BEFORE_UNNESTING.rewrite().apply(tree, config.sieve());
    RelNode unnested = SubQueryRules.UNNEST.rewrite().apply(mended, config.sieve());
    if (unnested == mended) {
      return tree;
    }
    RelNode trimmed = UnusedColumns.PHASE.rewrite().apply(unnested, config.sieve());
    RelNode runnable = Mending.BEFORE_PHYSICAL.rewrite().apply(trimmed, config.sieve());
    return Mending.BEFORE_CALCITE.rewrite().apply(runnable, config.sieve());
  }
}
