package dev.sieve.unnest;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.plan.RuleConfig;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.Converter;

/** Does for a whole subtree what {@link SubQueryRules#beforePlanning} does for a statement. */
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
    RelNode rewritten = SubQueryRules.beforePlanning(tree, config.sieve());
    if (rewritten != tree) {
      call.transformTo(rewritten);
    }
  }

  /** Volcano's subsets stay as they are: the rule meets the nodes in them in their own turn. */
  private static RelNode unwrap(RelNode rel) {
    return Nodes.mapInputs(
        rel instanceof HepRelVertex ? rel.stripped() : rel, SubQueryToJoinRule::unwrap);
  }
}
