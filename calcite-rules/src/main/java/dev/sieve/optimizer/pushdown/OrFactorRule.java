package dev.sieve.optimizer.pushdown;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.physical.joins.CommonFactors;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Moves an equality that every branch of an OR has out of it, so that Calcite's planner sees an
 * equi-join.
 *
 * <pre>(a.k = b.k AND x) OR (a.k = b.k AND y)  becomes  a.k = b.k AND (x OR y)</pre>
 */
public final class OrFactorRule extends RelRule<RuleConfig> {
  public static final Phase PHASE =
      new Phase("factor ORs", OrFactorRule::rewrite, config -> List.of(of(config)));

  private OrFactorRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(RelNode.class, "SieveOrFactorRule", sieve, OrFactorRule::new)
        .toRule();
  }

  private static RelNode rewrite(RelNode plan, SieveConfig config) {
    return Plans.anyNode(plan, node -> node instanceof Join)
            && Plans.anyNode(plan, OrFactorRule::appliesTo)
        ? Plans.apply(plan, List.of(of(config)))
        : plan;
  }

  /** Whether the rule would change this node. */
  private static boolean appliesTo(RelNode rel) {
    RexNode condition = condition(rel);
    return condition != null
        && !CommonFactors.pull(rel.getCluster().getRexBuilder(), condition).equals(condition);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode rel = call.rel(0);
    if (!config.sieve().joins() || !appliesTo(rel)) {
      return;
    }
    RexNode pulled =
        CommonFactors.pull(rel.getCluster().getRexBuilder(), requireNonNull(condition(rel)));
    if (rel instanceof Join join) {
      call.transformTo(
          join.copy(
              join.getTraitSet(),
              pulled,
              join.getLeft(),
              join.getRight(),
              join.getJoinType(),
              join.isSemiJoinDone()));
    } else {
      call.transformTo(((Filter) rel).copy(rel.getTraitSet(), rel.getInput(0), pulled));
    }
  }

  private static @Nullable RexNode condition(RelNode rel) {
    if (rel instanceof LogicalJoin join) {
      return join.getCondition();
    }
    return rel instanceof LogicalFilter filter ? filter.getCondition() : null;
  }
}
