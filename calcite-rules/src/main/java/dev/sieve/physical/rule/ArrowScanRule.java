package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.arrow.SieveArrowScan;
import dev.sieve.plan.RuleConfig;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.core.TableScan;

/** Replaces Calcite's scan of an Arrow table, which makes rows, by a {@link SieveArrowScan}. */
final class ArrowScanRule extends RelRule<RuleConfig> {
  private ArrowScanRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(
            EnumerableTableScan.class, "SieveArrowScanRule", sieve, ArrowScanRule::new)
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    TableScan scan = call.rel(0);
    if (SieveArrowScan.canReplace(scan)) {
      call.transformTo(SieveArrowScan.replacing(scan, config.sieve().settings()));
    }
  }
}
