package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.physical.SieveCalc;
import dev.sieve.plan.RuleConfig;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableAggregate;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;

/**
 * In a plan that Sieve joins, runs the filter between a table and Calcite's aggregate on batches.
 * Such a plan must notice a cancel as it scans, and once per batch is cheaper than once per row.
 */
final class GroupedFilterRule extends RelRule<RuleConfig> {
  private GroupedFilterRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(
            EnumerableAggregate.class, "SieveGroupedFilterRule", sieve, GroupedFilterRule::new)
        .toRule();
  }

  static boolean appliesTo(RelNode rel) {
    return rel instanceof EnumerableAggregate aggregate
        && aggregate.getInput().stripped() instanceof EnumerableCalc calc
        && calc.getProgram().getCondition() != null
        && calc.getInput().stripped() instanceof EnumerableTableScan;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode aggregate = call.rel(0);
    if (appliesTo(aggregate)) {
      Calc calc = (Calc) aggregate.getInput(0).stripped();
      RelNode batches =
          new SieveCalc(
              calc.getTraitSet(), calc.getInput(), calc.getProgram(), config.sieve().settings());
      call.transformTo(aggregate.copy(aggregate.getTraitSet(), List.of(batches)));
    }
  }
}
