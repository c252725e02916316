package dev.sieve.rule.subquery;

import dev.sieve.SieveConfig;
import dev.sieve.rule.RuleConfig;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;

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
    RelNode tree = unwrap(call.rel(0));
    RelNode rewritten = SubQueryRules.beforePlanning(tree, config.sieve());
    if (rewritten != tree) {
      call.transformTo(rewritten);
    }
  }

  private static RelNode unwrap(RelNode rel) {
    return Nodes.mapInputs(rel.stripped(), SubQueryToJoinRule::unwrap);
  }
}
