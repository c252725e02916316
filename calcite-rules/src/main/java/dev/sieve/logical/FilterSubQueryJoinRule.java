package dev.sieve.logical;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.RuleConfig;
import dev.sieve.scalar.Fallibility;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.rules.TransformationRule;

/** Pushes a filter past a {@link SubQueryJoin}, on its way to the scans and the adapters. */
final class FilterSubQueryJoinRule extends RelRule<RuleConfig> implements TransformationRule {
  private FilterSubQueryJoinRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(
            LogicalFilter.class, "SieveFilterSubQueryJoinRule", sieve, FilterSubQueryJoinRule::new)
        .withOperandSupplier(
            b ->
                b.operand(LogicalFilter.class)
                    .oneInput(j -> j.operand(SubQueryJoin.class).anyInputs()))
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    if (!Scalars.isDeterministic(filter.getCondition())
        || Fallibility.of(filter.getCondition()) == Fallibility.KNOWN
        || !filter.getVariablesSet().isEmpty()) {
      return;
    }
    JoinParts join = requireNonNull(JoinParts.of(call.rel(1)));
    RelNode pushed = join.filter(RelOptUtil.conjunctions(filter.getCondition()), Nodes::filter);
    if (!(pushed instanceof Filter rest && rest.getCondition().equals(filter.getCondition()))) {
      call.transformTo(pushed);
    }
  }
}
