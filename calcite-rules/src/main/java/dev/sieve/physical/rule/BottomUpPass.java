package dev.sieve.physical.rule;

import dev.sieve.logical.context.Plans;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelHintsPropagator;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Applies rules to each node of a plan once its inputs are done, until none changes it. Each rule
 * must match on one node. Unlike Calcite's Hep planner it keeps no graph and computes no digests,
 * which cost that one more than the rules do.
 */
record BottomUpPass(List<RelOptRule> rules) {
  RelNode apply(RelNode rel) {
    RelNode result = Plans.mapInputs(rel, this::apply);
    for (RelNode next = rewrite(result); next != null; next = rewrite(result)) {
      result = next;
    }
    return result;
  }

  /** What the first rule that fires makes of a node. */
  private @Nullable RelNode rewrite(RelNode rel) {
    for (RelOptRule rule : rules) {
      if (rule.getOperand().matches(rel)) {
        Match match = new Match(rule, rel);
        if (rule.matches(match)) {
          rule.onMatch(match);
        }
        if (match.result != null) {
          return match.result;
        }
      }
    }
    return null;
  }

  private static final class Match extends RelOptRuleCall {
    private @Nullable RelNode result;

    Match(RelOptRule rule, RelNode rel) {
      super(rel.getCluster().getPlanner(), rule.getOperand(), new RelNode[] {rel}, Map.of());
    }

    @Override
    public void transformTo(
        RelNode rel, Map<RelNode, RelNode> equivalents, RelHintsPropagator hints) {
      result = rel;
    }
  }
}
